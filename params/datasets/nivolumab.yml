title: "A look at melanomas"
order: 13
book: papers
dataset: nivolumab
