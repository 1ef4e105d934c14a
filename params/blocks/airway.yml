title: "Pairs: airway cells, to experiment with"
order: 9
dataset: airway
