"""DESeq2: dispersions, outliers and the Wald test."""
