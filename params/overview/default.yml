title: The studies and the methods
