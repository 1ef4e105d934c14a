title: The data
