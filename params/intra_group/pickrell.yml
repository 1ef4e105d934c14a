title: "Mock groups from a healthy population"
order: 4
dataset: pickrell
n_per_group: [5, 10, 15, 20, 25, 30]
repetitions: 50
max_genes: null
source_groups: [female, male]
