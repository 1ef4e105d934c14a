# Runs a user's `method` on one table after another, for r_session.py. Two lines on standard input ask for a run:
# its seed, and the folder that carries its data. A marked line on standard output says that it is over.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  folder <- arguments[1]
  at <- function(name) file.path(folder, name)
  lines_of <- function(name) readLines(at(name), encoding = "UTF-8")
  write_lines <- function(text, name) writeLines(enc2utf8(as.character(text)), at(name), useBytes = TRUE)
  answer <- function(work) {
    status <- tryCatch(paste("ok", work()), error = function(error) {
      call <- conditionCall(error)
      write_lines(paste0("Error", if (!is.null(call)) paste0(" in ", deparse(call)[1]), ": ", conditionMessage(error)), "error")
      "error"
    })
    cat("\n", arguments[2], status, "\n", sep = "")
    flush(stdout())
  }

  words_in <- function(code) {
    if (is.call(code) || is.expression(code)) unlist(lapply(as.list(code), words_in))
    else if (is.name(code) || is.character(code)) as.character(code)
  }

  # Whatever decides the method's answers, besides the script: R, the packages that it names, and the files it sources.
  load_script <- function() {
    sourced <- character()
    noting <- function(file, ...) {
      if (is.character(file)) sourced <<- c(sourced, file)
      base::source(file, ...)
    }
    attach(list(source = noting), name = "debench", warn.conflicts = FALSE)
    code <- parse(text = lines_of("script"), keep.source = FALSE, encoding = "UTF-8")
    eval(code, globalenv())
    if (!is.function(globalenv()$method)) stop("it must define method <- function(counts, groups)", call. = FALSE)
    installed <- installed.packages()
    installed <- installed[!duplicated(rownames(installed)), , drop = FALSE]
    words <- c(words_in(code), unlist(lapply(sourced, function(file) words_in(parse(file)))), loadedNamespaces())
    named <- intersect(words, rownames(installed))
    used <- intersect(sort(c(named, unlist(tools::package_dependencies(named, installed, recursive = TRUE)))), rownames(installed))
    used <- used[!installed[used, "Priority"] %in% "base"]
    write_lines(c(paste("R", getRversion()), paste(used, installed[used, "Version"])), "versions")
    write_lines(unname(tools::md5sum(sourced)), "sourced")
    "covariates" %in% names(formals(globalenv()$method))
  }

  read_covariates <- function(samples) {
    covariates <- data.frame(row.names = samples)
    names <- lines_of("covariates")
    for (i in seq_along(names)) {
      values <- lines_of(paste0("covariate", i))
      covariates[[names[i]]] <- if (values[1] == "slope") as.numeric(values[-1]) else factor(values[-1])
    }
    covariates
  }

  run_method <- function(seed) {
    genes <- lines_of("genes")
    samples <- lines_of("samples")
    values <- readBin(at("counts"), "double", length(genes) * length(samples))
    counts <- matrix(values, length(genes), dimnames = list(genes, samples))
    if (max(values) <= .Machine$integer.max) storage.mode(counts) <- "integer"
    groups <- lines_of("groups")
    groups <- factor(groups, unique(groups))
    covariates <- read_covariates(samples)
    method <- globalenv()$method
    set.seed(seed)
    start <- proc.time()
    result <- if ("covariates" %in% names(formals(method))) method(counts, groups, covariates = covariates) else method(counts, groups)
    spent <- summary(proc.time() - start)

    result <- if (is.numeric(result) && is.null(dim(result))) data.frame(p = result) else as.data.frame(result, optional = TRUE)
    is_numbered <- .row_names_info(result) < 0
    if (is_numbered && nrow(result) != length(genes)) {
      stop("it gave ", nrow(result), " rows for ", length(genes), " genes, and no gene names", call. = FALSE)
    }
    write_lines(if (is_numbered) genes else rownames(result), "rows")
    write_lines(names(result), "columns")
    for (i in seq_along(result)) {
      column <- result[[i]]
      if (is.numeric(column) || all(is.na(column))) writeBin(as.double(column), at(paste0("column", i, ".numbers")))
      else write_lines(gsub("[\r\n]", " ", column), paste0("column", i))
    }
    spent[[1]] + spent[[2]]
  }

  answer(load_script)
  input <- file("stdin", "r")
  while (length(request <- readLines(input, 2))) {
    folder <- request[2]
    answer(function() run_method(as.integer(request[1])))
  }
})
