title: "Try it: auditing on a synthetic cohort"
order: 20
dataset: cohort
