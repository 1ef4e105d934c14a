title: "A look at breast tumours"
order: 12
book: papers
dataset: brca
