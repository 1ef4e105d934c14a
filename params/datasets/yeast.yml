title: "The data: yeast"
order: 11
book: papers
dataset: yeast
