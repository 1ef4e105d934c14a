title: "Agreement on neuroblastoma tumours"
order: 3
book: papers
dataset: zhang
