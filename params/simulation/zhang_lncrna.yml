title: "Neuroblastoma tumours, with lncRNAs alone"
order: 6
dataset: zhang
n_per_group: [5, 10, 20, 40]
de_share: [0.05, 0.3]
repetitions: 100
max_genes: 10000
biotypes: [lncRNA]
max_zeros: [69, 79]
