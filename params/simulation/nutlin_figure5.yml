title: "The cell line, as in the paper's Figure 5"
order: 4
dataset: nutlin
n_per_group: [3, 5]
de_share: [0.05, 0.3]
repetitions: 100
max_genes: 10000
