title: "Workflows on yeast"
order: 2
dataset: yeast
n_per_group: [3, 5, 10, 20]
repetitions: 100
max_genes: 5000
