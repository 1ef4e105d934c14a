title: "Today's workflows: synthetic cohort"
order: 10
dataset: cohort
