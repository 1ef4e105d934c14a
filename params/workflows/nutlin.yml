title: "Workflows on a neuroblastoma cell line"
order: 1
dataset: nutlin
n_per_group: [3, 5]
repetitions: 100
max_genes: 5000
