title: "A look at neuroblastoma tumours"
order: 3
book: papers
dataset: zhang
