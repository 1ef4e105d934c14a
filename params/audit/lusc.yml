title: "The advice on lung tumours"
order: 8
book: papers
dataset: lusc
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
source_baseline: tumour
