title: "Try it: agreement on a synthetic cohort"
order: 21
dataset: cohort
