title: "Try it: real groups from a synthetic cohort"
order: 21
dataset: cohort
