title: "Workflows on neuroblastoma tumours"
order: 6
dataset: zhang
n_per_group: [3, 5, 10, 20, 40]
repetitions: 100
max_genes: 5000
