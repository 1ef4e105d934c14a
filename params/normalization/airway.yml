title: "Normalization: airway cells"
order: 1
dataset: airway
