title: "Normalization: Hammer rats"
order: 8
book: papers
dataset: hammer
