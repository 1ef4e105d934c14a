title: "Mock groups of neuroblastoma tumours"
order: 2
dataset: zhang
n_per_group: [5, 10, 15, 20, 25, 30, 35, 40]
repetitions: 50
max_genes: null
source_groups: [MYCN_amplified]
