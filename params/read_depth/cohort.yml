title: "Try it: thinning a synthetic cohort"
order: 21
dataset: cohort
