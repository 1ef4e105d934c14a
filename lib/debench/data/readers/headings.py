"""What people and tools call the columns of their tables, as `column_key` spells it, and the likeliest first."""

ID_KEYS = ("geneid", "ensemblgeneid", "genestableid", "ensemblid", "ensembl", "ensgene", "gene", "id")
TRANSCRIPT_KEYS = (
    *("transcriptid", "transcript", "tx", "txid", "txname", "isoform", "isoformid"),
    *("transcriptstableid", "ensembltranscriptid"),
)
BIOTYPE_KEYS = ("biotype", "genebiotype", "genetype")
SYMBOL_KEYS = ("symbol", "genesymbol", "genename", "externalgenename", "hgncsymbol")
DESCRIPTIVE_KEYS = {
    *("chr", "start", "end", "strand", "length", "description", "transcriptids"),
    *BIOTYPE_KEYS,
    *SYMBOL_KEYS,
}

SAMPLE_KEYS = ("sample", "sampleid", "samplename", "samples", "id", "name", "run", "runaccession", "library")
FILE_KEYS = ("filename", "file", "files", "path", "bam", "fileid", "fastq", "fastq1", "fastq2")
PLAIN_GROUP_KEYS = ("group", "groups", "condition")
GROUP_KEYS = ("treatment", "genotype", "phenotype", "status", "class", "type", "sampletype", "tissuetype")
SHEET_KEYS = {*SAMPLE_KEYS, *FILE_KEYS, *PLAIN_GROUP_KEYS, *GROUP_KEYS}
