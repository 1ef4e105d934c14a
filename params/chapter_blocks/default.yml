title: Pairs and batches
