title: "Workflows on lung tumours"
order: 7
dataset: lusc
n_per_group: [3, 5, 10, 20, 40]
repetitions: 100
max_genes: 5000
source_baseline: tumour
