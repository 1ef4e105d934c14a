title: "Workflows on melanomas"
order: 9
dataset: nivolumab
n_per_group: [3, 5, 10, 20]
repetitions: 100
max_genes: 5000
# The groups differ in too few genes for SimSeq.
simulators: [thinning]
