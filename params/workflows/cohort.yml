title: "Try it: workflows on a synthetic cohort"
order: 21
dataset: cohort
