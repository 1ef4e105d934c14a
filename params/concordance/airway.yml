title: "Concordance: airway cells"
order: 1
dataset: airway
