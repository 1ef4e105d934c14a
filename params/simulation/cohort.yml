title: "Try it: SimSeq on a synthetic cohort"
order: 21
dataset: cohort
