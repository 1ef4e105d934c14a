title: "Mock groups of lung tumours"
order: 1
dataset: lusc
n_per_group: [5, 10, 15, 20, 25, 30, 35, 40]
repetitions: 50
max_genes: null
source_groups: [tumour]
