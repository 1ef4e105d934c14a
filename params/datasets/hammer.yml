title: "The data: Hammer rats"
order: 8
book: papers
dataset: hammer
