title: "Workflows on brain tissue"
order: 4
dataset: gtex
n_per_group: [3, 5, 10]
repetitions: 100
max_genes: 5000
