title: "A look at rat nerves"
order: 8
book: papers
dataset: hammer
