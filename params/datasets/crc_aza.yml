title: "The data: azacitidine cell line"
order: 6
book: papers
dataset: crc_aza
