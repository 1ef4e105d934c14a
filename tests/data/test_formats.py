"""The formats that tools write, and the ones that must be refused."""

import gzip
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from debench import DebenchError, load
from debench.data.snapshot import to_snapshot

ASSUMPTIONS = {
    "plain": None,
    "sheet_in_other_order": None,
    "r_write_table": None,
    "gct": None,
    "xlsx": None,
    "spreadsheet_csv": "letter case",
    "featurecounts": "bam/S1.bam",
    "htseq": "__no_feature",
    "star_reverse_stranded": "the reverse one",
    "gdc_star": "column unstranded",
    "salmon_merged": "rounded",
    "samples_in_rows": "transposed",
    "h5ad": "layer counts",
}
REFUSALS = {
    "tpm": "already normalized",
    "log_values": "logged",
    "negative": "GENE8 in sample S10 is negative",
    "empty_cell": "GENE10 in sample S2 is empty",
    "empty_sample": "no reads in sample S4",
    "dates_for_genes": "1-Mar. A spreadsheet probably",
    "sample_not_in_counts": "lists S12",
    "one_versus_one": "Too few replicates",
    "three_groups": "a, b, c. Choose two with --groups",
}

REPORTED = {
    "dexseq_summary_rows": "_lowaqual",
    "gct13_numeric_metadata": "age, total_reads",
    "totals_row": "Library size",
    "salmon_with_genes_sf": "quant.genes.sf",
    "salmon_quant_suffix": "taken as a gene",
    "htseq_out_suffix": "ctl1.htseq.out",
    "gdc_mixed_cart": "no gene counts",
    "nfcore_lanes_sheet": "already summed",
    "technical_replicates": "12 runs give 6 samples",
    "stray_quote": "",
    "gtf_exons_only": "",
}


def load_folder(folder, **options):
    return load(next(folder.glob("counts*")), samples=next(folder.glob("samples.*")), **options)


@pytest.mark.parametrize(("name", "assumption"), ASSUMPTIONS.items())
def test_format_gives_the_plain_table_and_states_its_assumption_once(inputs, assert_plain, name, assumption):
    if name == "h5ad":
        pytest.importorskip("anndata")
    data = load_folder(inputs / "reads" / name)
    assert_plain(data)
    assert sum(assumption in note for note in data.notes) == 1 if assumption else data.notes == []


@pytest.mark.parametrize(("name", "message"), REFUSALS.items())
def test_refusal_is_one_line_with_cause_and_place(inputs, name, message):
    with pytest.raises(DebenchError, match=message) as refusal:
        load_folder(inputs / "refused" / name)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(("name", "assumption"), REPORTED.items())
def test_reported_file_gives_the_expected_table(inputs, name, assumption):
    data = load_folder(inputs / "reported" / name)
    expected = pd.read_csv(inputs / "reported" / name / "expected.tsv", sep="\t", index_col=0)
    pd.testing.assert_frame_equal(data.counts, expected.rename_axis(columns="sample"))
    assert assumption in " ".join(data.notes) if assumption else data.notes == []


@pytest.mark.parametrize(
    "name", ["featurecounts_summary_given", "fpkm_variable_samples", "recount3_coverage", "htseq_multi_bam_no_header"]
)
def test_reported_file_is_refused(inputs, name):
    folder = inputs / "reported" / name
    with pytest.raises(DebenchError) as refusal:
        load_folder(folder)
    assert (folder / "expected.txt").read_text().strip() in str(refusal.value).rpartition(name)[2].partition(" ")[2]


@pytest.mark.parametrize("column", ["tpm_unstranded", "TPM_UNSTRANDED"])
def test_normalized_column_is_refused_even_when_asked_for(inputs, column):
    with pytest.raises(DebenchError, match=r"tpm_unstranded of .* is already normalized"):
        load_folder(inputs / "reads/gdc_star", counts_column=column)


def test_linked_sample_folders_with_side_files(inputs, tmp_path, groups, assert_plain):
    (tmp_path / "results").mkdir()
    for sample in groups.index:
        work = tmp_path / "work" / sample.encode().hex()
        (work / "_STARpass1").mkdir(parents=True)
        shutil.copy(
            inputs / f"reads/star_reverse_stranded/counts/{sample}_ReadsPerGene.out.tab", work / "ReadsPerGene.out.tab"
        )
        for side in (
            "Log.out",
            "Unmapped.out.mate1",
            "Chimeric.out.junction",
            "_STARpass1/SJ.out.tab",
            f"{sample}.txt",
        ):
            (work / side).write_text("no counts")
        (work / "circle").symlink_to(tmp_path / "results")
        (tmp_path / "results" / f"{sample}_star").symlink_to(work)
    assert_plain(load(tmp_path / "results", samples=groups))


def test_job_logs_beside_count_files_are_passed_over(inputs, tmp_path, assert_plain):
    folder = shutil.copytree(inputs / "reads/htseq", tmp_path / "htseq")
    (folder / "counts/S1.out").write_text("100000 alignments processed")
    assert_plain(load_folder(folder))


def test_the_manuals_gdc_example_on_a_current_sheet(inputs, tmp_path):
    manual = (inputs.parents[2] / "docs/input-files.md").read_text("utf-8")
    words = shlex.split(next(line for line in manual.splitlines() if "gdc_sample_sheet.tsv --" in line))
    cart = inputs / "reported/gdc_mixed_cart"
    old = pd.read_csv(cart / "samples.tsv", sep="\t")[::-1]
    tissue = old.pop("Sample Type").map({"Solid Tissue Normal": "Normal", "Primary Tumor": "Tumor"})
    current = {
        "Tissue Type": tissue.mask(old["Case ID"] == "MADE-00-0005", "Tumor, Tumor"),
        "Tumor Descriptor": tissue.map({"Normal": "Not Applicable", "Tumor": "Primary"}),
        "Specimen Type": "Solid Tissue",
        "Preservation Method": ["OCT"] * 4 + ["Unknown"] * 8,
    }
    old.assign(**current).to_csv(tmp_path / "sheet.tsv", sep="\t", index=False)
    data = load(cart / "counts", samples=tmp_path / "sheet.tsv", groups=words[words.index("--groups") + 1 :][:2])
    assert list(data.group_sizes.items()) == [("Normal", 3), ("Tumor", 3)]
    assert data.counts.sort_index(axis=1).equals(pd.read_csv(cart / "expected.tsv", sep="\t", index_col=0))


def test_annotation_columns_come_along(inputs):
    assert load_folder(inputs / "reads/gdc_star").genes["biotype"].tolist()[:2] == ["lncRNA", "mRNA"]
    assert load_folder(inputs / "reads/salmon_merged").genes.loc["GENE2", "symbol"] == "gene2"


@pytest.mark.parametrize(("shares", "column"), [((1, 0.5, 0.5), 0), ((1.02, 1, 0.02), 1), ((1.02, 0.02, 1), 2)])
def test_star_strand_follows_the_totals(tmp_path, plain, groups, assert_plain, shares, column):
    for sample, counts in plain.items():
        pd.concat([(counts * share).astype(int) for share in shares], axis=1).to_csv(
            tmp_path / f"{sample}ReadsPerGene.out.tab", sep="\t", header=False
        )
        (tmp_path / f"{sample}Log.final.out").write_text("Started job on | Jan 02")
    data = load(tmp_path, samples=groups)
    assert_plain(data)
    assert f"column {column + 2}" in data.notes[-1]


def test_star_libraries_of_mixed_strands_need_a_choice(inputs, tmp_path, plain):
    folder = shutil.copytree(inputs / "reads/star_reverse_stranded", tmp_path / "star")
    plain[["S2", "S2", "S2"]].to_csv(folder / "counts/S2_ReadsPerGene.out.tab", sep="\t", header=False)
    with pytest.raises(DebenchError, match="unstranded: S2"):
        load_folder(folder)
    assert load_folder(folder, counts_column="reverse").counts.to_numpy().tolist() == plain.to_numpy().tolist()


def test_older_htseq_files_and_genes_in_another_order(inputs, tmp_path, assert_plain):
    folder = shutil.copytree(inputs / "reads/htseq", tmp_path / "htseq")
    path = folder / "counts/S3.txt"
    path.write_text("\n".join(reversed(path.read_text().replace("__", "").splitlines())))
    assert_plain(load_folder(folder))


def test_file_column_overrules_file_names(inputs, plain, groups):
    sheet = groups.to_frame().assign(file=[f"{sample}.txt" for sample in groups.index[::-1]])
    assert load(inputs / "reads/htseq/counts", samples=sheet).counts["S1"].equals(plain["S11"])


def test_cut_sample_file_is_refused(inputs, tmp_path):
    folder = shutil.copytree(inputs / "reads/htseq", tmp_path / "htseq")
    (folder / "counts/S3.txt").write_text("GENE1\t5\nGENE2\t7\n")
    with pytest.raises(DebenchError, match=r"S3\.txt and .* do not list the same genes"):
        load_folder(folder)


def test_salmon_folders(tmp_path, plain, groups, assert_plain):
    for sample, counts in plain.items():
        (tmp_path / sample).mkdir()
        (tmp_path / sample / "cmd_info.json").write_text("{}")
        columns = {"Length": 900, "EffectiveLength": 750.5, "TPM": counts / 7, "NumReads": counts}
        pd.DataFrame(columns).rename_axis("Name").to_csv(tmp_path / sample / "quant.sf", sep="\t")
    assert_plain(load(tmp_path, samples=groups))


@pytest.mark.parametrize("type_column", ["Sample Type", "Tissue Type"])
def test_gdc_download_with_its_sample_sheet(inputs, tmp_path, plain, type_column):
    rows = []
    for number, sample in enumerate([*plain, "S11"]):
        folder = tmp_path / "gdc" / f"{number}f-uuid"
        (folder / "logs").mkdir(parents=True)
        name = f"{number}e-uuid.rna_seq.augmented_star_gene_counts.tsv"
        shutil.copy(next(inputs.glob(f"reads/gdc_star/counts/{sample}.*")), folder / name)
        (folder / "logs" / f"{name}.parcel").touch()
        case, kind = f"TCGA-AA-{min(number, 5) % 3}", "Normal" if number < 3 else "Tumor"
        rows.append([folder.name, name, "Gene Expression Quantification", case, f"{case}-{kind}", kind])
    headings = ["File ID", "File Name", "Data Type", "Case ID", "Sample ID", type_column]
    pd.DataFrame(rows, columns=headings).to_csv(tmp_path / "gdc_sample_sheet.tsv", sep="\t", index=False)

    data = load(tmp_path / "gdc", samples=tmp_path / "gdc_sample_sheet.tsv")
    assert data.counts.to_numpy().tolist() == plain.to_numpy().tolist()
    assert data.groups["TCGA-AA-1-Tumor"] == "Tumor"
    assert "adjusted for Case ID" in " ".join(data.notes)
    assert "several files of TCGA-AA-2-Tumor" in " ".join(data.notes)


def test_tables_in_memory(plain, groups, assert_plain):
    before = plain.copy()
    for samples in (groups, groups.to_dict(), groups.tolist(), groups.to_frame(), groups.reset_index()):
        assert_plain(load(plain, samples=samples))
    assert_plain(load(plain.T, samples=groups))
    assert_plain(load(plain.reset_index(), samples=groups))
    assert plain.equals(before)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_matrix])
def test_arrays(plain, groups, convert):
    data = load(convert(plain.to_numpy()), samples=[1, 1, 1, 0, 0, 0])
    assert data.counts.to_numpy().tolist() == plain.to_numpy().tolist()
    assert data.group_sizes == {"1": 3, "0": 3}
    assert load(convert(plain.to_numpy()), samples=groups.to_dict()).groups.equals(groups)
    with pytest.raises(DebenchError, match="no sample names to join"):
        load(convert(plain.to_numpy()), samples=groups)
    with pytest.raises(DebenchError, match="6 groups for 200 columns"):
        load(convert(plain.to_numpy().T), samples=groups.tolist())


def test_anndata_brings_its_own_sheet(inputs, assert_plain):
    data = pytest.importorskip("anndata").read_h5ad(inputs / "reads/h5ad/counts.h5ad")
    assert_plain(load(data))
    with pytest.raises(DebenchError, match="logged"):
        load(data, layer="X")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("counts.tsv", b"", "is empty"),
        ("counts.tsv", b"gene\tS1\tS2\tS3\n", "no rows below"),
        ("counts.tsv", "gène\tS1\tS2\n".encode("latin-1"), "not UTF-8"),
        ("counts.tsv.gz", gzip.compress(b"gene\tS1\n" * 1000)[:40], "Cannot read"),
        ("counts.xlsx", b"gene\tS1\n", "Cannot read"),
        ("counts.tsv", b"g\t1\t2\t3\t4\n" * 251_000, "limit is 250,000 genes"),
    ],
    ids=["empty", "header alone", "Latin-1", "cut gzip", "not a workbook", "too many genes"],
)
def test_unreadable_file(tmp_path, groups, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DebenchError, match=message):
        load(tmp_path / name, samples=groups)


def test_too_many_samples():
    with pytest.raises(DebenchError, match="5,000 samples"):
        load(np.ones((10, 5002)), samples=["a", "b"] * 2501)


def test_workbook_with_notes_counts_and_samples(tmp_path, plain, groups, assert_plain):
    with pd.ExcelWriter(tmp_path / "study.xlsx") as workbook:
        pd.Series(["Sequenced in March"]).to_excel(workbook, sheet_name="Read me")
        plain.to_excel(workbook, sheet_name="Run 7")
        groups.to_excel(workbook, sheet_name="Samples")
    assert_plain(load(tmp_path / "study.xlsx", samples=tmp_path / "study.xlsx"))


def test_snapshot_keeps_everything_and_can_be_regrouped(inputs, tmp_path):
    data = load_folder(inputs / "reads/gdc_star")
    (tmp_path / "counts.npz").write_bytes(to_snapshot(data))
    again = load(tmp_path / "counts.npz")
    assert again.checksum == data.checksum
    assert again.genes.equals(data.genes)
    assert load(tmp_path / "counts.npz", baseline="treated").baseline == "treated"
