"""What people and tools call the columns of their tables, as `column_key` spells it, and the likeliest first."""

import re

from debench.data.readers.names import column_key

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

# Whole headings, so that mouse_weight, platelets and patient_age are none of these.
_NUMBERED = "s?(id|identifier|no|nr|num|number|name|code|barcode|label)?"
_ROLES = {
    "pairing": "(source|submitter|matched|tissue)?(pair|pairing|patient|donor|subject|individual|participant|person"
    "|volunteer|case(?=id|s?submitter)(submitter)?|cellline|animal|mouse|rat|litter|block|twin|family)",
    "batch": r"\w*batch|batch(date|group|effect)|"
    "(seq|sequencing|lib|library|prep|libraryprep|libprep|extraction|processing|run|study)?"
    "(lane|plate|flowcell|run|date|operator|cent(er|re)|facility|lab|laboratory|study|experiment)"
    "|(seq|sequencing|study)site",
    "numbering": "(bio|biological)?rep(licate)?",
}


def design_role(heading: str) -> str | None:
    """What a sheet's column is by its heading: ``pairing``, ``batch``, a ``numbering`` of replicates, or none of them.

    >>> [design_role(name) for name in ("Patient ID", "seq_batch", "rep", "patient_age")]
    ['pairing', 'batch', 'numbering', None]
    """
    key = column_key(heading)
    return next((role for role, words in _ROLES.items() if re.fullmatch(f"({words}){_NUMBERED}", key)), None)
