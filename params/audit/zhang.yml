title: "The advice on neuroblastoma tumours"
order: 7
book: papers
dataset: zhang
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
