title: "The data: Bottomly mice"
order: 7
book: papers
dataset: bottomly
