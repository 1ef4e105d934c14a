title: "Concordance: Hammer rats"
order: 8
book: papers
dataset: hammer
