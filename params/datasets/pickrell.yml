title: "A look at a healthy population"
order: 10
book: papers
dataset: pickrell
