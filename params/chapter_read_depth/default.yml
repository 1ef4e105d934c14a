title: Read depth
