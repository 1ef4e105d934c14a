title: "Try it: a look at airway cells"
order: 20
dataset: airway
