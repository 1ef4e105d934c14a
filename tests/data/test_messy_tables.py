"""Count tables as people save them."""

import csv

import numpy as np
import pandas as pd
import pytest

from debench import DebenchError, load


def described(table, texts):
    return table.assign(description=[texts.get(row, "protein") for row in range(len(table))])[["description", *table]]


SPELLINGS = {
    "semicolons and decimal commas": lambda t: t.astype(float).to_csv(sep=";", decimal=","),
    "spaces": lambda t: t.to_csv(sep=" "),
    "aligned with spaces": lambda t: t.reset_index().to_string(index=False),
    "padded": lambda t: t.to_csv().replace(",", " , "),
    "quoted": lambda t: t.to_csv(quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda t: t.to_csv(lineterminator="\r"),
    "separator at line ends": lambda t: t.to_csv().replace("\n", ",\n"),
    "title with commas": lambda t: "Counts, run 7, March\n\n" + t.to_csv(),
    "row of groups above": lambda t: ",ctl,ctl,ctl,trt,trt,trt\n" + t.to_csv(),
    "commented header": lambda t: "#" + t.to_csv(),
    "footnote": lambda t: t.to_csv() + "\nExported from the core facility\n",
    "row of totals": lambda t: pd.concat([t, t.sum().to_frame("Total").T]).to_csv(),
    "totals under any name": lambda t: pd.concat([t[:50], t.sum().to_frame("Gesamt").T, t[50:]]).to_csv(),
    "totals with no name": lambda t: pd.concat([t, t.sum().to_frame("").T]).to_csv(),
    "library sizes of a larger table": lambda t: t.to_csv() + "lib.size" + ",9000000" * 6,
    "tallies of a tool": lambda t: t.to_csv() + "__too_short" + ",9" * 6 + "\nUnassigned_NoFeatures" + ",9" * 6,
    "numeric row of groups": lambda t: t.to_csv().replace("\n", "\ngroup,1,1,1,2,2,2\n", 1),
    "inch marks": lambda t: described(t, {5: '"5 end', 20: 'about 3"'}).to_csv(sep="\t", quoting=csv.QUOTE_NONE),
    "open quotes in a row": lambda t: described(t, {5: '"a', 6: '"b', 199: '"c'}).to_csv(quoting=csv.QUOTE_NONE),
    "line break in a description": lambda t: described(t, {5: "kinase,\nputative"}).to_csv(),
    "16,000 tabs after a line": lambda t: t.to_csv(sep="\t").replace("\nGENE9\t", "\t" * 16_000 + "\nGENE9\t"),
    "row numbers": lambda t: t.reset_index().to_csv(),
    "ids last": lambda t: t.assign(gene_id=t.index).to_csv(index=False),
    "lower case samples": lambda t: t.rename(columns=str.lower).to_csv(),
    "thousands with commas": lambda t: t.map("{:,}".format).to_csv(),
    "thousands with points": lambda t: t.map(lambda n: f"{n:,}".replace(",", ".")).to_csv(sep=";"),
    "thousands with spaces": lambda t: t.map(lambda n: f"{n:,}".replace(",", "\u202f")).to_csv(sep=";"),
    "exponents": lambda t: t.map("{:.7E}".format).to_csv(),
    "transposed with a group column": lambda t: t.T.assign(group=list("cccttt")).to_csv(),
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_spelling_does_not_change_the_table(load_text, plain, assert_plain, spell):
    assert_plain(load_text(spell(plain)))


@pytest.mark.parametrize(
    "names",
    [
        ["01", "02", "03", "1", "2", "3"],
        ["Müller", "样本", "a b", "NA", "=1+1", "<i>"],
        ["a", "A", "a.1", "a-1", "a+", "a-"],
    ],
)
def test_names_stay_as_written(load_text, plain, names):
    table = plain.set_axis(names, axis=1).rename(index={"GENE1": "007", "GENE2": "1e5", "GENE3": "#N/A"})
    data = load_text(table.to_csv(), pd.Series(["01"] * 3 + ["1"] * 3, names, name="group").to_csv())
    assert data.counts.columns.tolist() == names
    assert data.counts.index.equals(table.index)
    assert data.counts.to_numpy().tolist() == plain.to_numpy().tolist()
    assert data.group_sizes == {"01": 3, "1": 3}


def test_entrez_ids_are_not_taken_for_row_numbers(load_text, plain):
    table = plain.reset_index(names="symbol").rename(index=lambda row: 1000 * row + 7)
    data = load_text(table.to_csv())
    assert data.genes.loc["1007", "symbol"] == "GENE2"


def test_names_that_r_rewrote_are_recognised(plain):
    names = [f"{number}-ko" for number in range(6)]
    data = load(plain.set_axis([f"X{number}.ko" for number in range(6)], axis=1), samples=pd.Series([*"aaabbb"], names))
    assert data.counts.columns.tolist() == names


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("GENE2,0,1,1,", "GENE2,0,n/a,1,", "GENE2 in sample S2 is not a number: 'n/a'"),
        ("GENE2,0,1,1,", "GENE2,0,1,1,1,", "Line 3 .* more cells"),
        ("GENE2,0,1,1,", "GENE2,0,1,", "GENE2 in sample S11 is empty"),
        ("GENE2,0,", 'GENE2,"1,234",', "could be a decimal or a count in thousands"),
        ("GENE2,0,1,1,", "GENE2,0,1,\0\0", "Line 3 .* NUL bytes"),
        ("GENE2,", '"note\nGENE2,', "Line 3 .* quotation mark"),
        ("GENE2,", ",", "after GENE1 has no id"),
        ("GENE2,", "GENE1,", "repeated: GENE1. Give each"),
        (",S2,", ",S1,", "lists S2"),
        (",S1,", ",S1_2,", "lists S1,"),
    ],
)
def test_damage_is_refused_by_place(load_text, plain, old, new, message):
    with pytest.raises(DebenchError, match=message):
        load_text(plain.to_csv().replace(old, new, 1))


def test_row_named_as_a_column_of_the_sheet_is_dropped_unless_it_has_counts(plain, groups, assert_plain):
    sheet = groups.to_frame().assign(weight=[61, 75, 58, 90, 66, 72], GENE1=[0, 1] * 3)
    assert_plain(load(pd.concat([sheet[["weight"]].T, plain]), samples=sheet))


def test_repeated_sample_is_refused(plain, groups):
    with pytest.raises(DebenchError, match=r"S1 is in .* more than once"):
        load(plain[[*plain, "S1"]], samples=groups)


@pytest.fixture(scope="module")
def airway():
    return load("airway")


@pytest.mark.parametrize("kind", ["size factors", "CPM of some genes", "FPKM", "rounded CPM", "centred logs"])
def test_processed_values_are_refused(airway, kind):
    counts = airway.counts
    cpm = counts / counts.sum() * 1e6
    kilobases = np.random.default_rng(0).lognormal(0.8, 0.7, (len(counts), 1))
    values = {
        "size factors": counts / np.linspace(0.7, 1.4, 8),
        "CPM of some genes": cpm.iloc[::3].round(2),
        "FPKM": cpm / kilobases,
        "rounded CPM": cpm.round(),
        "centred logs": np.log2(cpm + 0.1),
    }
    with pytest.raises(DebenchError, match=r"normalized|logged"):
        load(values[kind], samples=airway.groups)


@pytest.mark.parametrize("lowest", [0, 2])
def test_fpkm_of_samples_that_vary_much_is_refused(airway, lowest):
    rng = np.random.default_rng(0)
    counts = airway.counts * rng.lognormal(0, 1, airway.counts.shape)
    fpkm = (counts / counts.sum() * 1e6 / rng.lognormal(0.8, 0.7, (len(counts), 1))).round(2)
    with pytest.raises(DebenchError, match="FPKM"):
        load(fpkm[fpkm.mean(axis=1) >= lowest], samples=airway.groups)


@pytest.mark.parametrize("decimals", [1, 2, 3])
def test_estimated_counts_are_not_taken_for_normalized(airway, decimals):
    estimates = airway.counts * np.random.default_rng(0).uniform(0.8, 1, airway.counts.shape)
    assert load(estimates.round(decimals), samples=airway.groups).counts.shape == airway.counts.shape
