title: "MAQC with two replicates"
order: 1
book: papers
dataset: abrf
