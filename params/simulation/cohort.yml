title: "Simulation: synthetic cohort"
order: 9
dataset: cohort
