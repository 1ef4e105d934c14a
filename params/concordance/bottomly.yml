title: "Agreement on inbred mice"
order: 7
book: papers
dataset: bottomly
