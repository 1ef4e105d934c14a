"""Transcripts summed to genes, against tximport's answer in fixtures/inputs/transcripts."""

import shutil

import pandas as pd
import pytest

from debench import DebenchError, load


@pytest.fixture
def folder(inputs):
    return inputs / "transcripts"


@pytest.fixture
def tx2gene(folder):
    return pd.read_csv(folder / "tx2gene.tsv", sep="\t")


@pytest.fixture
def quants(folder, groups):
    return {name: pd.read_csv(folder / "counts" / name / "quant.sf", sep="\t") for name in groups.index}


@pytest.fixture
def assert_tximport(folder):
    def check(data):
        expected = pd.read_csv(folder / "tximport.tsv", sep="\t").round().astype("int64")
        pd.testing.assert_frame_equal(data.counts, expected, check_names=False)
        assert sum(note.startswith("2 of 24 transcripts") for note in data.notes) == 1

    return check


def features(tx2gene, kind, attributes):
    rows = enumerate(tx2gene.to_numpy())
    return "".join(f"1\tx\t{kind}\t1\t9\t.\t+\t.\t{attributes.format(*row, n=n)}\n" for n, row in rows)


MAPS = {
    "header.tsv": lambda m: m.to_csv(sep="\t", index=False),
    "no_header.csv": lambda m: m.to_csv(header=False, index=False),
    "genes_first.txt": lambda m: m[["gene", "transcript"]].to_csv(sep=" ", header=False, index=False),
    "row_numbers.csv": lambda m: m.set_axis(["Transkript", "Gen"], axis=1).to_csv(),
    "with_names.tsv": lambda m: m.assign(name="ABC").to_csv(sep="\t", header=False, index=False),
    "no_versions.csv": lambda m: m.assign(transcript=m["transcript"].str[:-2]).to_csv(index=False),
    "other_versions.csv": lambda m: m.assign(transcript=m["transcript"] + "1").to_csv(index=False),
    "exons.gtf": lambda m: 2 * features(m, "exon", 'gene_id "{1}"; transcript_id "{0}";'),
    "ensembl.gff3": lambda m: (
        features(m, "gene", "ID=gene:{1}") + features(m, "mRNA", "ID=transcript:{0};Parent=gene:{1}")
    ),
}


@pytest.mark.parametrize("name", MAPS)
def test_every_form_of_the_map_gives_tximports_counts(folder, tmp_path, groups, tx2gene, assert_tximport, name):
    (tmp_path / name).write_text(MAPS[name](tx2gene))
    assert_tximport(load(folder / "counts", samples=groups, tx2gene=tmp_path / name))


def test_map_in_memory(folder, groups, tx2gene, assert_tximport):
    for table in (tx2gene, tx2gene[::-1].sample(frac=1, random_state=0), tx2gene.set_index("transcript")):
        assert_tximport(load(folder / "counts", samples=groups, tx2gene=table))


def test_gtf_brings_symbols_and_biotypes(folder, tmp_path, groups, tx2gene):
    attributes = 'gene_id "{1}"; transcript_id "{0}"; gene_name "PIP1;{n}"; gene_type "lncRNA";'
    (tmp_path / "genes.gtf").write_text(features(tx2gene, "transcript", attributes))
    data = load(folder / "counts", samples=groups, tx2gene=tmp_path / "genes.gtf")
    assert data.genes.iloc[1].tolist() == ["lncRNA", "PIP1;1"]


def test_kallisto_with_gencode_names(tmp_path, groups, quants, tx2gene, assert_tximport):
    headings = {
        "Name": "target_id",
        "Length": "length",
        "EffectiveLength": "eff_length",
        "NumReads": "est_counts",
        "TPM": "tpm",
    }
    for name, quant in quants.items():
        (tmp_path / name).mkdir()
        quant = quant.assign(Name=quant["Name"] + "|ENSG1.1|-|-|ABC-201|ABC|900|lncRNA|")[list(headings)]
        quant.rename(columns=headings).to_csv(tmp_path / name / "abundance.tsv", sep="\t", index=False)
        (tmp_path / name / "bs_abundance_0.tsv").write_text("a bootstrap")
    assert_tximport(load(tmp_path, samples=groups, tx2gene=tx2gene))


def test_rsem_gives_its_genes_unless_there_is_a_map(tmp_path, groups, quants, tx2gene, assert_tximport):
    for name, quant in quants.items():
        rest = {"length": 900, "effective_length": quant["EffectiveLength"], "expected_count": quant["NumReads"]}
        rest |= {"TPM": quant["TPM"], "FPKM": 1.5}
        isoforms = pd.DataFrame({"transcript_id": quant["Name"], "gene_id": "G", **rest})
        genes = pd.DataFrame({"gene_id": [f"G{row}" for row in quant.index], "transcript_id(s)": "T", **rest})
        for level, table in (("isoforms", isoforms), ("genes", genes)):
            table.to_csv(tmp_path / f"{name}.{level}.results.gz", sep="\t", index=False)
    assert_tximport(load(tmp_path, samples=groups, tx2gene=tx2gene))
    assert load(tmp_path, samples=groups).counts.loc["G0", "S2"] == round(quants["S2"]["NumReads"][0])


def test_transcripts_are_refused_without_a_map_unless_wanted(inputs, tmp_path, folder, groups):
    with pytest.raises(DebenchError, match=r"are transcripts.*--tx2gene"):
        load(folder / "counts", samples=groups)
    data = load(folder / "counts", samples=groups, tx2gene="none")
    assert len(data.counts) == 24
    assert load(data, baseline="treated").counts.index.equals(data.counts.index)
    salmon = inputs / "reported/salmon_with_genes_sf"
    shutil.copytree(salmon / "counts", tmp_path / "counts", ignore=shutil.ignore_patterns("*.genes.sf"))
    with pytest.raises(DebenchError, match="transcripts, such as TX0"):
        load(tmp_path / "counts", samples=salmon / "samples.tsv")


def test_merged_table_of_transcripts_is_summed_plainly(groups, quants, tx2gene):
    merged = pd.DataFrame({name: quant.set_index("Name")["NumReads"] for name, quant in quants.items()})
    with pytest.raises(DebenchError, match="--tx2gene"):
        load(merged, samples=groups)
    data = load(merged, samples=groups, tx2gene=tx2gene)
    assert data.counts.loc["ENSG00000000005.5"].tolist() == merged.iloc[7:9].sum().round().tolist()
    assert "no lengths" in " ".join(data.notes)


def test_numbers_after_a_point_are_not_always_versions(plain, groups):
    names = ["Y74.1", "Y74.2", "Y74.3", "T9.4"]
    tx2gene = pd.DataFrame({"tx": ["Y74.1", "Y74.2", "T9"], "gene": list("abc")})
    data = load(plain.head(4).set_axis(names), samples=groups, tx2gene=tx2gene)
    assert data.counts.to_numpy().tolist() == plain.iloc[[0, 1, 3]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda m: m.assign(transcript="x" + m["transcript"]), "none of the transcripts"),
        (lambda m: pd.concat([m, m.head(1).assign(gene="x")]), "more than one gene for transcript ENST00000000001.2"),
        (lambda m: m[["transcript"]], "two columns"),
    ],
)
def test_faulty_map(folder, groups, tx2gene, spoil, message):
    with pytest.raises(DebenchError, match=message):
        load(folder / "counts", samples=groups, tx2gene=spoil(tx2gene))
