title: "The advice on a cell line"
order: 1
book: papers
dataset: nutlin
n_per_group: [3, 5]
pilots: 10
repetitions: 100
max_genes: 5000
