title: "The data: nutlin cell line"
order: 5
book: papers
dataset: nutlin
