title: "Normalizing inbred mice"
order: 7
book: papers
dataset: bottomly
