title: "SimSeq on neuroblastoma tumours"
order: 1
dataset: zhang
n_per_group: [2, 3, 4, 5, 7, 10, 15, 20, 30, 40]
de_share: [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
repetitions: 100
max_genes: 10000
# Annotated genes with fewer than 70 zeros in the baseline group and fewer than 80 in the other.
biotypes: [mRNA, lncRNA, other]
max_zeros: [69, 79]
