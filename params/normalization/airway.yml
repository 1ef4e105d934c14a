title: "Try it: normalizing airway cells"
order: 20
dataset: airway
