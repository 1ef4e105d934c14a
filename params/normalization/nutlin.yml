title: "Normalizing a neuroblastoma cell line"
order: 5
book: papers
dataset: nutlin
