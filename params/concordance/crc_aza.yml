title: "Agreement on a colon cancer cell line"
order: 6
book: papers
dataset: crc_aza
