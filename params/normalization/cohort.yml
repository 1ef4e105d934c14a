title: "Try it: normalizing a synthetic cohort"
order: 21
dataset: cohort
