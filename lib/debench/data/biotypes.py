"""Reduce Ensembl's many biotypes to the three classes that the studies compare."""

import pandas as pd

# As in Assefa et al.; newer Ensembl releases merge lincRNA and antisense into lncRNA.
_CLASSES = {"protein_coding": "mRNA", "mrna": "mRNA", "lincrna": "lncRNA", "antisense": "lncRNA", "lncrna": "lncRNA"}


def classify_biotypes(biotypes: pd.Series) -> pd.Series:
    """mRNA, lncRNA or other for each biotype, and None where it is missing.

    >>> classify_biotypes(pd.Series(["protein_coding", "antisense", "snoRNA", None])).tolist()
    ['mRNA', 'lncRNA', 'other', None]
    """
    classes = [
        _CLASSES.get(name.strip().lower().replace(" ", "_").replace("-", "_"), "other")
        if isinstance(name, str) and name.strip() not in ("", "NA")
        else None
        for name in biotypes
    ]
    return pd.Series(classes, biotypes.index, dtype=object)


def without_version(ids: pd.Index) -> pd.Index:
    """Ensembl ids without the version that changes between releases; other ids as they are.

    >>> without_version(pd.Index(["ENSG00000000003.13", "AP001465.5"])).tolist()
    ['ENSG00000000003', 'AP001465.5']
    """
    return ids.str.replace(r"^(ENS[A-Z]*\d+)\.\d+$", r"\1", regex=True)
