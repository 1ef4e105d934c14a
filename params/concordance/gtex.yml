title: "Agreement on brain tissue"
order: 4
book: papers
dataset: gtex
