# Runs debench's pipelines with the original R packages: for reference answers, and for timing.
# usage: Rscript pipelines.R CASE_DIR [--write] PIPELINE...
# CASE_DIR holds counts.tsv.gz and groups.tsv, whose further columns are covariates. Prints CPU seconds, or with --write
# saves the answers there. The v4 pipelines need edgeR 4, and the other edgeR ones edgeR 3.
# DESeq and DESeq2 cannot share a process.
suppressMessages({library(edgeR); library(splines); library(combinat); library(locfit)})
arguments <- commandArgs(trailingOnly = TRUE)
case <- arguments[1]
counts <- as.matrix(read.delim(file.path(case, "counts.tsv.gz"), row.names = 1, check.names = FALSE, na.strings = ""))
sheet <- read.delim(file.path(case, "groups.tsv"), row.names = 1, stringsAsFactors = TRUE)
group <- sheet$group <- factor(sheet$group, unique(sheet$group))
formula <- reformulate(c(setdiff(names(sheet), "group"), "group"))
design <- model.matrix(formula, sheet)

answer <- function(lfc, p, q = p.adjust(p, "BH"), stat = NA, lfc_se = NA) data.frame(lfc, p, q, stat, lfc_se)
from_edger <- function(test) with(test, answer(table$logFC, table$PValue, stat = if (ncol(table) > 3) table[[3]] else NA))
from_limma <- function(values, ...) {
  top <- topTable(eBayes(lmFit(values, design), ...), coef = ncol(design), number = Inf, sort.by = "none")
  answer(top$logFC, top$P.Value, stat = top$t, lfc_se = top$logFC / top$t)
}

# Normalizers give a DGEList, whose effective library sizes DESeq2 can use too.
with_sizes <- function(sizes, values = counts) {
  DGEList(values, group = group, lib.size = sizes * exp(mean(log(colSums(values) / sizes))))
}
quartiles <- function() 0.1 + apply(counts, 2, quantile, probs = 0.75)
normalizers <- list(
  tmm = function() calcNormFactors(DGEList(counts, group = group)),
  rle = function() calcNormFactors(DGEList(counts, group = group), method = "RLE"),
  uq = function() with_sizes(quartiles()),
  uq_pgq2 = function() {
    scaled <- sweep(counts + 0.1, 2, quartiles(), "/")
    with_sizes(rep(1, ncol(counts)), round(100 * scaled / apply(scaled, 1, median)))
  }
)
tmm <- normalizers$tmm

deseq2 <- function(normalized = NULL, ...) {
  set <- DESeq2::DESeqDataSetFromMatrix(if (is.null(normalized)) counts else normalized$counts, sheet, formula)
  if (!is.null(normalized)) set$sizeFactor <- exp(getOffset(normalized) - mean(getOffset(normalized)))
  table <- DESeq2::results(DESeq2::DESeq(set, quiet = TRUE), ...)
  answer(table$log2FoldChange, table$pvalue, table$padj, table$stat, table$lfcSE)
}
tests <- list(
  exact = function(normalized) from_edger(exactTest(estimateTagwiseDisp(estimateCommonDisp(normalized)))),
  glm = function(normalized) likelihood_ratio(estimateGLMTagwiseDisp(estimateGLMTrendedDisp(normalized, design), design)),
  ql = function(normalized) from_edger(glmQLFTest(glmQLFit(estimateDisp(normalized, design), design, robust = TRUE))),
  wald = function(normalized) deseq2(normalized, independentFiltering = FALSE)
)
likelihood_ratio <- function(estimated) from_edger(glmLRT(glmFit(estimated, design)))
robust <- function(df) likelihood_ratio(estimateGLMRobustDisp(tmm(), design, prior.df = df))
deseq_dispersions <- function(method) {
  set <- BiocGenerics::estimateSizeFactors(DESeq::newCountDataSet(counts, group))
  BiocGenerics::estimateDispersions(set, method = method, fitType = "local")
}
poissonseq <- function(...) {
  data <- list(n = counts, y = as.integer(group), type = "twoclass", gname = seq_len(nrow(counts)))
  table <- PoissonSeq::PS.Main(data, list(pow.file = "", ...))
  with(table[match(data$gname, table$gname), ], answer(log.fc / log(2), pval, fdr, tt))
}
quasiseq <- function(variant) {
  normalized <- estimateGLMTrendedDisp(tmm(), design)
  fit <- QuasiSeq::QL.fit(counts, list(design, design[, 1]), log.offset = getOffset(normalized),
                          NBdisp = normalized$trended.dispersion, print.progress = FALSE)
  tested <- QuasiSeq::QL.results(fit, Plot = FALSE)
  answer(fit$coefficients[, 2] / log(2), c(tested$P.values[[variant]]), c(tested$Q.values[[variant]]))
}

# A pipeline on the genes that pass the filter, with missing values for the others.
filtered <- function(pipeline) function() {
  everything <- counts
  on.exit(counts <<- everything)
  kept <- filterByExpr(counts, group = group)
  counts <<- counts[kept, ]
  pipeline()[ifelse(kept, cumsum(kept), NA), ]
}

pipelines <- list(
  limma_voom_filtered = filtered(function() pipelines$limma_voom()),
  edger_glm_filtered = filtered(function() pipelines$edger_glm()),
  edger_ql_v4 = function() tests$ql(tmm()),
  edger_ql_v4_filtered = filtered(function() from_edger(glmQLFTest(glmQLFit(tmm(), design, robust = TRUE)))),
  edger_exact = function() tests$exact(tmm()),
  edger_glm = function() tests$glm(tmm()),
  edger_robust = function() robust(10),
  edger_robust_df5 = function() robust(5),
  edger_robust_df20 = function() robust(20),
  edger_robust_df_estimated = function() robust(estimateDisp(tmm(), design)$prior.df),
  edger_ql = function() tests$ql(tmm()),
  deseq = function() with(DESeq::nbinomTest(deseq_dispersions("pooled"), levels(group)[1], levels(group)[2]),
                          answer(log2FoldChange, pval)),
  deseq2 = function() deseq2(independentFiltering = FALSE),
  deseq2_filtered = function() deseq2(),
  deseq2_no_cooks = function() deseq2(independentFiltering = FALSE, cooksCutoff = FALSE),
  limma_qn = function() from_limma(normalizeQuantiles(log2(counts + 1))),
  limma_voom = function() from_limma(voom(tmm(), design)),
  limma_voom_qw = function() from_limma(voomWithQualityWeights(tmm(), design)),
  limma_vst = function() from_limma(DESeq::getVarianceStabilizedData(deseq_dispersions("blind"))),
  limma_voom_robust = function() from_limma(voom(tmm(), design), robust = TRUE),
  limma_trend = function() from_limma(cpm(tmm(), log = TRUE, prior.count = 3), trend = TRUE),
  limma_trend_robust = function() from_limma(cpm(tmm(), log = TRUE, prior.count = 3), trend = TRUE, robust = TRUE),
  poissonseq = function() poissonseq(ct.sum = 1, ct.mean = 0.01),
  poissonseq_filtered = function() poissonseq(),
  quasiseq = function() quasiseq("QLSpline"),
  quasiseq_ql = function() quasiseq("QL"),
  quasiseq_shrink = function() quasiseq("QLShrink"),
  samseq = function() {
    sam <- samr::SAMseq(counts, as.integer(group), resp.type = "Two class unpaired", fdr.output = 1, random.seed = 1)
    listed <- with(sam$siggenes.table, rbind(genes.up, genes.lo))
    q <- replace(rep(1, nrow(counts)), as.integer(listed[, 2]), as.numeric(listed[, 5]) / 100)
    answer(log2(sam$samr.obj$foldchange), NA, q, sam$samr.obj$tt)
  },
  bayseq = function() {
    library(baySeq)
    data <- new("countData", data = counts, replicates = group, groups = list(same = design[, 1], different = group))
    libsizes(data) <- exp(getOffset(tmm()))
    fitted <- getLikelihoods(getPriors.NB(data, samplesize = 5000, cl = NULL), verbose = FALSE)
    answer(NA, NA, NA, exp(fitted@posteriors[, "different"]))
  },
  noiseq = function() {
    data <- NOISeq::readData(counts, factors = data.frame(group))
    table <- NOISeq::noiseqbio(data, norm = "tmm", factor = "group", filter = 0)@results[[1]]
    answer(-table$log2FC, NA, 1 - table$prob, -table$theta)
  },
  wilcoxon = function() answer(NA, apply(cpm(tmm()), 1, function(gene) wilcox.test(gene ~ group)$p.value))
)
for (pair in outer(names(normalizers), names(tests), paste, sep = "+")) {
  pipelines[[pair]] <- local({
    parts <- strsplit(pair, "+", fixed = TRUE)[[1]]
    function() tests[[parts[2]]](normalizers[[parts[1]]]())
  })
}

run <- function(name) {
  capture.output(result <- suppressMessages(suppressWarnings(pipelines[[name]]())))
  result
}
for (name in setdiff(arguments[-1], "--write")) {
  if ("--write" %in% arguments) {
    result <- cbind(id = rownames(counts), signif(run(name) + 0, 7))
    write.table(result, gzfile(file.path(case, paste0(name, ".tsv.gz"))), sep = "\t", quote = FALSE, row.names = FALSE)
    next
  }
  # Warm up on a few hundred genes, so that loading packages and compiling closures are not counted.
  everything <- counts
  counts <- head(everything, 210)
  try(run(name), silent = TRUE)
  counts <- everything
  seconds <- function() sum(system.time(run(name))[c("user.self", "sys.self")])
  first <- seconds()
  cat(name, if (first < 0.5) min(first, seconds(), seconds()) else first, "\n")
}
