title: "A look at inbred mice"
order: 7
book: papers
dataset: bottomly
