title: "Normalization: Zhang tumours"
order: 3
book: papers
dataset: zhang
