title: "SimSeq on a neuroblastoma cell line"
order: 3
dataset: nutlin
n_per_group: [2, 3, 4, 5]
de_share: [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
repetitions: 100
max_genes: 10000
