title: "Neuroblastoma tumours, as in the paper's Figure 4"
order: 2
dataset: zhang
n_per_group: [10, 40]
de_share: [0.05, 0.3]
repetitions: 100
max_genes: 10000
# Annotated genes with fewer than 70 zeros in the baseline group and fewer than 80 in the other.
biotypes: [mRNA, lncRNA, other]
max_zeros: [69, 79]
