title: "Concordance: nutlin cell line"
order: 5
book: papers
dataset: nutlin
