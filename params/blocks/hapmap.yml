title: "Batches: cell lines from two studies"
order: 2
dataset: hapmap
design: batches
covariate: batch
levels: [montgomery, pickrell]
batch_share: [0.5, 0.7, 0.9]
n_per_group: [10, 20]
de_share: [0.0, 0.1]
repetitions: 100
max_genes: 5000
