"""Sample sheets, the choice of groups, and annotation."""

import pandas as pd
import pytest

from debench import DebenchError, load
from debench.data.readers.sheet import read_sheet

SHEETS = {
    "no header": lambda s: s.to_csv(header=False, index=False),
    "no header and three columns": lambda s: s.assign(file=s["sample"] + ".bam").to_csv(header=False, index=False),
    "line break in a comment": lambda s: s.assign(comment=["redo,\nlater", *[""] * 5]).to_csv(index=False),
    "open quote in a comment": lambda s: s.assign(comment="x").to_csv(index=False).replace(",x", ',"x', 2),
    "title": lambda s: "Samples, run 7\n" + s.to_csv(index=False),
    "columns swapped": lambda s: s[["group", "sample"]].to_csv(index=False),
    "headings in German": lambda s: s.set_axis(["Probe", "Gruppe"], axis=1).to_csv(sep=";", index=False),
    "a heading that is also a group": lambda s: s.set_axis(["Probe", "treated"], axis=1).to_csv(index=False),
    "row numbers": lambda s: s.to_csv(),
    "R row names": lambda s: s.set_index("sample").rename(columns={"group": "dex"}).to_csv(sep=" ", index_label=False),
    "R row names and a known heading": lambda s: s.set_index("sample").to_csv(sep="\t", index_label=False),
    "more columns": lambda s: s.assign(RIN=[7.1, 8, 9, 6, 5, 4], comment=["redo", *[""] * 5]).to_csv(index=False),
    "a row twice": lambda s: pd.concat([s, s.tail(1)]).to_csv(index=False),
}


@pytest.mark.parametrize("write", SHEETS.values(), ids=SHEETS)
def test_sheet_spelling_does_not_change_the_groups(load_text, groups, assert_plain, write):
    assert_plain(load_text(sheet=write(groups.reset_index())))


@pytest.mark.parametrize("header", ["dex", "\tdex"])
def test_header_of_one_word_names_the_group_column(load_text, groups, assert_plain, header):
    data = load_text(sheet=f"{header}\n" + groups.to_csv(sep="\t", header=False), group_column="dex")
    assert_plain(data)
    assert data.notes == []


def test_first_row_is_not_taken_for_a_header(load_text):
    rows = "S1,treatment\nS2,treatment\nS10,treatment\nS3,control\nS4,control\n"
    assert load_text(sheet=rows).group_sizes == {"treatment": 3, "control": 2}
    assert load_text(sheet="Probe,treatment\n" + rows).group_sizes == {"treatment": 3, "control": 2}
    with pytest.raises(DebenchError, match="no header: S11"):
        load_text(sheet="S11,other\n" + rows)
    with pytest.raises(DebenchError, match="no header"):
        load_text(sheet=rows.replace("\n", ",x\n"))


def test_facts_are_the_other_columns_of_the_chosen_samples():
    rows = [(f"S{n}", f"S{n}_{lane}.txt", lane, "aabbc"[n], 30 + n) for n in range(5) for lane in (1, 2)]
    table = pd.DataFrame(rows, columns=["sample", "file", "lane", "group", "age"])
    sheet = read_sheet(table, group_column=None, groups=["a", "b"], baseline=None, notes=[])
    assert sheet.facts.to_dict() == {"age": {"S0": "30", "S1": "31", "S2": "32", "S3": "33"}}


def test_baseline_is_first_in_the_sheet_unless_named(plain, groups):
    assert load(plain, samples=groups[::-1]).baseline == "treated"
    data = load(plain, samples=groups, baseline="Treated")
    assert data.counts.columns.tolist() == ["S3", "S4", "S11", "S1", "S2", "S10"]
    assert data.counts["S3"].equals(plain["S3"])
    with pytest.raises(DebenchError, match="Did you mean 'treated'"):
        load(plain, samples=groups, baseline="treatd")


def test_two_groups_out_of_three(plain):
    data = load(plain, samples=list("aabbcc"), groups=["c", "a"])
    assert data.groups.to_dict() == {"S4": "c", "S11": "c", "S1": "a", "S2": "a"}
    assert data.notes == ["Samples in neither c nor a were left out: S10, S3."]


def test_unlisted_sample_is_left_out_with_a_note(plain, groups):
    data = load(plain, samples=groups.drop("S2"))
    assert "S2" not in data.counts
    assert data.notes == ["Columns that are not in the sample sheet were left out: S2."]


def test_two_possible_group_columns_need_a_choice(plain, groups):
    sheet = groups.to_frame("treatment").assign(genotype=["wt", "ko"] * 3)
    with pytest.raises(DebenchError, match="treatment, genotype"):
        load(plain, samples=sheet)
    assert load(plain, samples=sheet, group_column="Genotype").group_sizes == {"wt": 3, "ko": 3}


def test_case_alone_may_tell_two_groups_apart(plain):
    assert load(plain, samples=["AA"] * 3 + ["aa"] * 3).group_sizes == {"AA": 3, "aa": 3}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("S1,a\nS2,a\nS3,b\nS4,\nS10,b", "no group for S4"),
        ("S1,a\nS2,a\nS3,b\nS1,b", "S1 more than once"),
        ("S1,a\nS2,a\nS3,a", "only one group"),
        ("S1,a\nS2,a\n,b\nS4,b", "Row 4 .* no sample name"),
    ],
)
def test_faulty_sheet(load_text, rows, message):
    with pytest.raises(DebenchError, match=message):
        load_text(sheet="sample,group\n" + rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("genes.csv", "Gene stable ID,Gene name,Gene type\nENSG01.7,ABC,protein_coding\nENSG02.1,NA,lincRNA\n"),
        (
            "genes.gtf",
            '#!build\n1\th\tgene\t1\t9\t.\t+\t.\tgene_id "ENSG01"; gene_name "ABC"; gene_type "protein_coding";\n'
            '1\th\tgene\t1\t9\t.\t+\t.\tgene_id "ENSG02"; gene_name "NA"; gene_type "lncRNA";\n',
        ),
        (
            "genes.gff3",
            "##gff-version 3\n1\th\tgene\t1\t9\t.\t+\t.\tID=gene:ENSG01;Name=ABC;biotype=protein_coding\n"
            "1\th\tlnc_RNA\t1\t9\t.\t+\t.\tID=transcript:T1;Parent=gene:ENSG01;Name=ABC-201;biotype=lncRNA\n"
            "1\th\tncRNA_gene\t1\t9\t.\t+\t.\tID=gene:ENSG02;Name=NA;biotype=lncRNA\n##FASTA\n>1\nACGT\n",
        ),
    ],
    ids=["table", "GTF", "GFF3"],
)
@pytest.mark.parametrize("ids", [{"GENE1": "ENSG01.3", "GENE2": "ENSG02"}, {"GENE1": "ABC", "GENE2": "NA"}])
def test_annotation_joins_by_id_or_symbol(tmp_path, plain, groups, name, text, ids):
    (tmp_path / name).write_text(text)
    data = load(plain.head(3).rename(index=ids), samples=groups, annotation=tmp_path / name)
    assert data.genes.to_numpy().tolist() == [["mRNA", "ABC"], ["lncRNA", "NA"], [None, None]]
    assert data.notes == ["1 of 3 genes are not in the annotation."]


def test_gtf_of_exons_alone(inputs):
    folder = inputs / "reported/gtf_exons_only"
    data = load(folder / "counts.tsv", samples=folder / "samples.tsv", annotation=folder / "genes.gtf")
    assert data.genes.loc["GEN0002"].tolist() == ["mRNA", "Sym0002"]


def test_annotation_of_other_genes_is_refused(plain, groups):
    with pytest.raises(DebenchError, match="none of the genes"):
        load(plain, samples=groups, annotation=pd.DataFrame({"gene": ["x"], "biotype": ["lncRNA"]}))
