title: "Try it: a look at a synthetic cohort"
order: 21
dataset: cohort
