title: "A look at brain tissue"
order: 4
book: papers
dataset: gtex
