title: "Normalizing neuroblastoma tumours"
order: 3
book: papers
dataset: zhang
