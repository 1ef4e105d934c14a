title: "The advice on melanomas"
order: 10
book: papers
dataset: nivolumab
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
simulators: [thinning]
