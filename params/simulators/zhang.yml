title: "Three simulators on neuroblastoma tumours"
order: 1
dataset: zhang
n_per_group: [5, 10, 20, 40]
repetitions: 100
max_genes: 10000
# Annotated genes with fewer than 70 zeros in the baseline group and fewer than 80 in the other.
biotypes: [mRNA, lncRNA, other]
max_zeros: [69, 79]
