title: "Workflows on breast tumours"
order: 8
dataset: brca
n_per_group: [3, 5, 10, 20]
repetitions: 100
max_genes: 5000
