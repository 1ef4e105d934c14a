title: "Normalization: Bottomly mice"
order: 7
book: papers
dataset: bottomly
