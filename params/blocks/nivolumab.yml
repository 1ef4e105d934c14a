title: "Pairs: melanoma patients"
order: 1
dataset: nivolumab
design: pairs
covariate: patient
n_per_group: [3, 5, 10, 20, 40]
de_share: [0.0, 0.1]
repetitions: 100
max_genes: 5000
