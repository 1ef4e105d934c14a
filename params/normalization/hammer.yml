title: "Normalizing rat nerves"
order: 8
book: papers
dataset: hammer
