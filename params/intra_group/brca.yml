title: "Mock groups of breast tumours"
order: 3
dataset: brca
n_per_group: [5, 10, 15, 20, 25, 30]
repetitions: 50
max_genes: null
source_groups: [ER_positive]
