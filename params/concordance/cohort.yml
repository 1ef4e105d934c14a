title: "Concordance: synthetic cohort"
order: 2
dataset: cohort
