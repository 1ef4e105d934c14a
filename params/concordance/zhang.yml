title: "Concordance: Zhang tumours"
order: 3
book: papers
dataset: zhang
