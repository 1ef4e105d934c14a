title: "Agreement on a neuroblastoma cell line"
order: 5
book: papers
dataset: nutlin
