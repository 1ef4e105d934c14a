title: "The data: GTEx brain"
order: 4
book: papers
dataset: gtex
