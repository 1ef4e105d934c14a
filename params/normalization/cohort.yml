title: "Normalization: synthetic cohort"
order: 2
dataset: cohort
