title: "The advice on brain tissue"
order: 4
book: papers
dataset: gtex
n_per_group: [3, 5, 10]
pilots: 10
repetitions: 100
max_genes: 5000
