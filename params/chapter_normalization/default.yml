title: Normalization
