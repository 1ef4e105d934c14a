title: "MAQC with five replicates"
order: 2
book: papers
dataset: seqc
