title: "Normalization: GTEx brain"
order: 4
book: papers
dataset: gtex
