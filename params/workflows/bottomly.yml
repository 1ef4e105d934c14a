title: "Workflows on inbred mice"
order: 3
dataset: bottomly
n_per_group: [3, 5]
repetitions: 100
max_genes: 5000
