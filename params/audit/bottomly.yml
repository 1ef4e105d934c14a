title: "The advice on inbred mice"
order: 3
book: papers
dataset: bottomly
n_per_group: [3, 5]
pilots: 10
repetitions: 100
max_genes: 5000
