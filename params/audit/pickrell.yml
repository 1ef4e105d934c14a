title: "The advice on a healthy population"
order: 5
book: papers
dataset: pickrell
n_per_group: [3, 5, 10, 20]
pilots: 10
repetitions: 100
max_genes: 5000
simulators: [thinning]
