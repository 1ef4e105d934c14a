title: "The advice on breast tumours"
order: 9
book: papers
dataset: brca
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
