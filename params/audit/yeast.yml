title: "The advice on yeast"
order: 2
book: papers
dataset: yeast
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
