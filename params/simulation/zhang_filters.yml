title: "Neuroblastoma tumours, with default filters"
order: 7
dataset: zhang
n_per_group: [5, 10, 20, 40]
de_share: [0.05, 0.3]
repetitions: 100
max_genes: 10000
pipelines: [deseq2, deseq2_filtered, poissonseq, poissonseq_filtered]
# Annotated genes with fewer than 70 zeros in the baseline group and fewer than 80 in the other.
biotypes: [mRNA, lncRNA, other]
max_zeros: [69, 79]
