title: "Try it: mock groups from a synthetic cohort"
order: 21
dataset: cohort
