title: "Normalizing brain tissue"
order: 4
book: papers
dataset: gtex
