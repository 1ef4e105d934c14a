title: "Try it: pairs of airway cells"
order: 20
dataset: airway
