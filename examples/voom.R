# A method in R: limma's voom after TMM normalization. Try it with
#   debench benchmark examples/voom.R --out benchmark
library(edgeR)

# `counts` is genes x samples. `groups` is a factor whose first level is the baseline. `covariates` is a data frame by
# sample, with no columns if there is nothing to adjust for; leave that argument out if your method cannot adjust.
method <- function(counts, groups, covariates) {
  design <- model.matrix(~ ., cbind(covariates, group = groups))
  weighted <- voom(calcNormFactors(DGEList(counts)), design)
  genes <- topTable(eBayes(lmFit(weighted, design)), ncol(design), Inf, sort.by = "none", confint = TRUE)
  with(genes, data.frame(p = P.Value, lfc = logFC, lfc_low = CI.L, lfc_high = CI.R, row.names = rownames(genes)))
}
