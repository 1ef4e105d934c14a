title: "Workflows on a healthy population"
order: 5
dataset: pickrell
n_per_group: [3, 5, 10, 20]
repetitions: 100
max_genes: 5000
# The sexes differ in too few genes for SimSeq.
simulators: [thinning]
