title: "Lung tumours, redrawn to other depths"
order: 2
dataset: lusc
n_per_group: [5, 10, 15, 20, 25, 30, 35, 40]
repetitions: 50
max_genes: null
source_groups: [tumour]
depth_fraction: []
depth_mean: [30, 40, 50]
depth_sd: [3, 5]
