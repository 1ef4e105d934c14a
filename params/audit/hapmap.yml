title: "The advice on three studies pooled"
order: 6
book: papers
dataset: hapmap
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
simulators: [thinning]
