title: "Try it: agreement on airway cells"
order: 20
dataset: airway
