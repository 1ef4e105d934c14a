title: "SimSeq on brain tissue"
order: 5
dataset: gtex
n_per_group: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14]
de_share: [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
repetitions: 100
max_genes: 10000
