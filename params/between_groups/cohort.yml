title: "Calls between groups: synthetic cohort"
order: 9
dataset: cohort
