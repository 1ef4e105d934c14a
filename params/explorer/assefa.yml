title: "Explorer: the 13 methods of Assefa et al."
order: 60
study: simulation
sources: [zhang, gtex, nutlin]
