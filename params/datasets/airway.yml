title: "The data: airway cells"
order: 1
dataset: airway
