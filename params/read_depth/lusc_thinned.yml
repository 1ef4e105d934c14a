title: "Lung tumours, thinned to fewer reads"
order: 1
dataset: lusc
n_per_group: [5, 10, 15, 20, 25, 30, 35, 40]
repetitions: 50
max_genes: null
source_groups: [tumour]
# The paper tried the first three.
depth_fraction: [1.0, 0.6667, 0.5, 0.1, 0.02]
