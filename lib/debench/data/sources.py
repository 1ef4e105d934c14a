"""Turn each published dataset's own files into a Dataset: one function a dataset."""

import tarfile
import warnings
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
import pandas as pd
import rdata

from debench.data.biotypes import classify_biotypes, without_version
from debench.data.cache import cached_table
from debench.data.download import fetch, source_files

Files = Mapping[str, Path]

# Newest first: a gene that a release has retired is looked up in the one before.
GRCH38 = ("grch38_2017jan.rda", "grch38_2015.rda")
GRCH37 = ("grch37_2017jan.rda",)


class Parsed(NamedTuple):
    counts: pd.DataFrame
    groups: Any
    genes: pd.DataFrame | None = None
    sheet: pd.DataFrame | None = None


def zhang(files: Files) -> Parsed:
    source = _read_r(files["zhang.data.sub.rda"])["zhang.data.sub"]
    counts = source["counts"].to_pandas()
    groups = np.where(source["MYCN.status"] == 1, "MYCN_amplified", "MYCN_nonamplified")
    return Parsed(counts, groups, _annotate_symbols(counts.index, GRCH38))


def nutlin(files: Files) -> Parsed:
    source = _read_r(files["celine_neuroblastoma_data.RData"])
    genes = source["gene.anot"].set_index("ENSG.ID").rename(columns={"Gene.Name": "symbol"})
    return Parsed(source["counts"], source["group"], genes)


def gtex(files: Files) -> Parsed:
    source = _read_r(files["GTEx_data_full.RData"])
    counts = source["counts"].to_pandas()
    groups = np.where(source["group"] == "condA", "hippocampus", "hypothalamus")
    return Parsed(counts, groups, _annotate_ids(counts.index, GRCH38 + GRCH37))


def crc_aza(files: Files) -> Parsed:
    folder = zipfile.Path(files["CRC_AZA_count_data.zip"], "CRC_AZA_count_data/01-Count and annotation/")
    with folder.root, (folder / "RNAseq_AZA.Count.txt").open() as table:
        counts = pd.read_csv(table, sep="\t", index_col=0, keep_default_na=False).round()
        with (folder / "sample_annotation.txt").open() as sheet:
            conditions = pd.read_csv(sheet, sep="\t", index_col=0)["condition"]
    groups = [conditions[int(sample.split("_")[0])].removesuffix("_1uM") for sample in counts]
    return Parsed(counts, groups, _annotate_symbols(counts.index, GRCH37 + GRCH38))


def bottomly(files: Files) -> Parsed:
    counts, samples = _expression_set(files["bottomly.RData"])
    return Parsed(counts, samples["strain"])


def hammer(files: Files) -> Parsed:
    counts, samples = _expression_set(files["hammer.rda"])
    early = samples[samples["Time"] == "2 weeks"]
    return Parsed(counts[early.index], early["protocol"])


def seqc(files: Files) -> Parsed:
    source = _read_r(files["SEQC.Rdata"])
    return Parsed(source["SEQC"], source["SEQCcond"], _annotate_symbols(source["SEQC"].index, GRCH37 + GRCH38))


def abrf(files: Files) -> Parsed:
    source = _read_r(files["ABRFAB.Rdata"])
    counts = source["ABRFAB"].set_axis(source["ABRFABensid"]).filter(regex=r"\.[LR]\.[AB]\.1$")
    # The file's own factor does not follow its columns, so the groups come from the column names.
    groups = ["UHR" if ".A." in sample else "HBR" for sample in counts]
    return Parsed(counts, groups, _annotate_ids(counts.index, GRCH37))


def lusc(files: Files) -> Parsed:
    sheet = pd.read_csv(files["RNA.tsv"], sep="\t", index_col="File.Name")
    paths = [path for name, path in files.items() if name != "RNA.tsv"]
    sheet = sheet.loc[[path.name for path in paths]]
    counts = pd.concat(map(_htseq_counts, paths), axis=1, keys=sheet["Sample.ID"])
    groups = np.where(sheet["Sample.Type"] == "Primary Tumor", "tumour", "normal")
    return Parsed(counts, groups, _annotate_ids(counts.index, GRCH38))


def pickrell(files: Files) -> Parsed:
    counts, samples = _expression_set(files["pickrell1.rda"])
    return Parsed(counts, samples["gender"], _annotate_ids(counts.index, GRCH38 + GRCH37))


def yeast(files: Files) -> Parsed:
    bad_replicates = files["exclude.lst"].read_text().split()
    columns = {}
    for strain in ("WT", "Snf2"):
        with tarfile.open(files[f"{strain}_countdata.tar.gz"]) as archive:
            for member in archive:
                if member.name.removesuffix(".gbgout") not in bad_replicates and (file := archive.extractfile(member)):
                    columns[member.name.split("_MID")[0]] = _htseq_counts(file)
    return Parsed(pd.DataFrame(columns), [sample.split("_")[0] for sample in columns])


def brca(files: Files) -> Parsed:
    subsets = (_read_r(files[f"brca/{status}_TCGA_RNAseq.rda"]) for status in ("ER", "HER2"))
    counts = pd.concat([table.to_pandas() for subset in subsets for table in subset.values()], axis=1)
    counts = counts.loc[:, ~counts.columns.duplicated()].rename(columns=lambda name: name.replace(".", "-"))
    labels = pd.read_csv(files["brca/Sample_labels.txt"], sep="\t").drop_duplicates("sample").set_index("sample")
    labels = labels.reindex(counts.columns).query("ER in ('Positive', 'Negative')")
    sheet = labels["HER2"].to_frame("her2")
    return Parsed(
        counts[labels.index], "ER_" + labels["ER"].str.lower(), _annotate_symbols(counts.index, GRCH37 + GRCH38), sheet
    )


def nivolumab(files: Files) -> Parsed:
    (path,) = files.values()
    counts = pd.read_csv(path, index_col=0).rename(index=str)
    patients, times, *_ = zip(*counts.columns.str.split("_"), strict=False)
    genes = _ensembl_genes(GRCH37 + GRCH38).drop_duplicates("entrez").set_index("entrez").reindex(counts.index)
    return Parsed(counts, list(map(str.lower, times)), genes, pd.DataFrame({"patient": patients}, counts.columns))


def hapmap(files: Files) -> Parsed:
    studies = {name: _expression_set(files[f"hapmap/{name}.rda"]) for name in ("montgomery", "pickrell", "cheung")}
    people = pd.concat({name: samples["gender"].astype(str) for name, (_, samples) in studies.items()})
    people = people[~people.index.get_level_values(1).duplicated()]
    counts = pd.concat({name: table for name, (table, _) in studies.items()}, axis=1)[people.index]
    counts.columns = people.index.map("_".join)
    sheet = pd.DataFrame({"batch": people.index.get_level_values(0)}, counts.columns)
    return Parsed(counts, people, _annotate_ids(counts.index, GRCH38 + GRCH37), sheet)


PARSERS: dict[str, Callable[[Files], Parsed]] = {
    parser.__name__: parser
    for parser in (
        zhang,
        nutlin,
        gtex,
        crc_aza,
        bottomly,
        hammer,
        seqc,
        abrf,
        lusc,
        pickrell,
        yeast,
        brca,
        nivolumab,
        hapmap,
    )
}


def taqman(files: Files) -> pd.DataFrame:
    assays = _read_r(files["taqman.rda"])["taqman"]
    values = {f"{pool}{replicate}": assays[f"{pool}{replicate}_value"] for pool in "AB" for replicate in range(1, 5)}
    names = {"symbol": assays["Symbol"].astype(object), "entrez": assays["EntrezID"].astype(object)}
    return pd.DataFrame(names | values).reset_index(drop=True).rename_axis("assay")


def _read_r(path: Path) -> Any:
    with warnings.catch_warnings():
        # rdata warns of every R class that it has no constructor for, and of files named against their format.
        warnings.simplefilter("ignore")
        return rdata.read_rds(path)


def _expression_set(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The counts and the sample table of a Bioconductor ExpressionSet."""
    (expression_set,) = _read_r(path).values()
    counts = expression_set.assayData["exprs"]
    return counts if isinstance(counts, pd.DataFrame) else counts.to_pandas(), expression_set.phenoData.data


def _htseq_counts(file: Path | IO[bytes]) -> pd.Series:
    """HTSeq ends each file with five rows of totals."""
    return pd.read_csv(file, sep="\t", header=None, index_col=0, keep_default_na=False)[1].iloc[:-5]


def _annotate_ids(ids: pd.Index, releases: tuple[str, ...]) -> pd.DataFrame:
    genes = _ensembl_genes(releases).drop_duplicates("ensgene").set_index("ensgene")
    return genes.reindex(without_version(ids)).set_axis(ids)


def _annotate_symbols(symbols: pd.Index, releases: tuple[str, ...]) -> pd.DataFrame:
    genes = _ensembl_genes(releases).drop_duplicates("symbol").set_index("symbol")
    return genes.reindex(symbols).assign(symbol=symbols)


def _ensembl_genes(releases: tuple[str, ...]) -> pd.DataFrame:
    return pd.concat(map(_ensembl_release, releases))


def _ensembl_release(name: str) -> pd.DataFrame:
    (file,) = (file for file in source_files("annotation") if file.name == name)

    def parse() -> pd.DataFrame:
        (genes,) = _read_r(fetch("annotation", [file])[name]).values()
        # A symbol can also name a copy on a patch or an alternative haplotype; the copy on a chromosome comes first.
        genes = genes.sort_values("chr", key=lambda chromosome: chromosome.str.len() > 2, kind="stable")
        genes["entrez"] = genes["entrez"].astype("string")
        return (
            genes[["ensgene", "entrez", "symbol", "biotype"]].astype(object).rename(columns=str).reset_index(drop=True)
        )

    genes = cached_table(f"ensembl-genes-{file.sha256[:16]}", parse)
    return genes.assign(biotype=classify_biotypes(genes["biotype"]))
