title: "Read depth: synthetic cohort"
order: 9
dataset: cohort
