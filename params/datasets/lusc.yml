title: "A look at lung tumours"
order: 9
book: papers
dataset: lusc
