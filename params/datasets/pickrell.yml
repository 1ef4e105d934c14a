title: "The data: Pickrell population"
order: 10
book: papers
dataset: pickrell
