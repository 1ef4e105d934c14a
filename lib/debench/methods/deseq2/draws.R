# Writes draws.tsv: histograms of log(chi-squared / df) + normal noise, under the seed that DESeq2 fixes.
# One row for each df (1, 2, then 3) and each of 200 noise variances; 40 bins from -10 to 10.
one_histogram <- function(variance, df) {
  draws <- log(rchisq(1e4, df) / df)
  draws <- draws + rnorm(1e4, sd = sqrt(variance))
  tabulate(ceiling(2 * draws) + 20, 40)
}
rows <- lapply(1:3, function(df) {
  set.seed(2)
  t(vapply(seq(0, 8, length.out = 200), one_histogram, integer(40), df = df))
})
write.table(do.call(rbind, rows), "draws.tsv", sep = "\t", row.names = FALSE, col.names = FALSE)
