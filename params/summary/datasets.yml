order: 1
datasets: [zhang, gtex, bottomly, hammer, nutlin, crc_aza]
