title: "The data: lung tumours"
order: 9
book: papers
dataset: lusc
