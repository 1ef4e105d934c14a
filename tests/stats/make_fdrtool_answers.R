# Writes fdrtool_answers.tsv: p-values of four shapes, with the local FDR that R's fdrtool gives them.
set.seed(1)
cases <- list(
  mixture = c(runif(240), rbeta(60, 0.2, 4)),
  uniform = runif(300),
  tied = round(c(runif(200), rbeta(100, 0.3, 5)), 2),
  mostly_signal = c(runif(30), rbeta(270, 0.1, 6))
)
rows <- lapply(names(cases), function(name) {
  p <- signif(cases[[name]], 6)
  lfdr <- fdrtool::fdrtool(p, "pvalue", plot = FALSE, verbose = FALSE)$lfdr
  data.frame(case = name, p = p, lfdr = signif(lfdr, 9))
})
write.table(do.call(rbind, rows), "fdrtool_answers.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
