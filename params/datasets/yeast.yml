title: "A look at yeast"
order: 11
book: papers
dataset: yeast
