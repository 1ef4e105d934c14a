title: "False positives: synthetic cohort"
order: 9
dataset: cohort
