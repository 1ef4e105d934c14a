title: "The data: synthetic cohort"
order: 2
dataset: cohort
