import re

import pytest

from debench import DebenchError
from debench.settings import project_path
from debench.study.parameters import PARAMETERS, check_parameters


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"repetition": 5}, "Unknown parameter 'repetition'. Did you mean 'repetitions'?"),
        ({"repetitions": 0}, "repetitions cannot be 0: it should be greater than or equal to 1"),
        ({"repetitions": True}, "repetitions cannot be True"),
        ({"repetitions": None}, "repetitions cannot be None"),
        ({"n_per_group": [5, 1]}, "n_per_group cannot be 1"),
        ({"n_per_group": []}, "n_per_group cannot be []"),
        ({"de_share": [10]}, "de_share cannot be 10: it should be less than 1"),
        ({"nominal": "5%"}, "nominal cannot be '5%'"),
        ({"nominal": float("nan")}, "nominal cannot be nan"),
        ({"simulator": "poisson"}, "'simseq', 'thinning' or 'negative_binomial'"),
        ({"pipelines": ["deseq2", "voom"]}, "Unknown pipeline 'voom'"),
        ({"normalizers": ["tmm", "fpkm"]}, "Unknown normalizer 'fpkm'"),
        ({"dataset": "zang"}, "Did you mean 'zhang'?"),
        ({"dataset": "zhang", "simulator": "simseq", "n_per_group": [41]}, "Choose n_per_group from 2 to 40"),
        ({"dataset": "lusc", "source_groups": ["tumour"], "n_per_group": 62}, "from 2 to 61"),
        ({"dataset": "lusc", "source_groups": [], "n_per_group": 25}, "from 2 to 24"),
        ({"dataset": "lusc", "n_per_group": 50}, "from 2 to 49"),
        ({"dataset": "hammer", "simulator": "simseq", "n_per_group": 2}, "too small for this study"),
        ({"dataset": "lusc", "source_groups": ["tumor"]}, "Unknown group 'tumor'. Did you mean 'tumour'?"),
        ({"depth_fraction": [], "depth_mean": []}, "There is no depth to study"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(parameters, message):
    with pytest.raises(DebenchError, match=re.escape(message)):
        check_parameters(parameters)


def test_the_baseline_decides_how_many_samples_there_are():
    parameters = {"dataset": "zhang", "simulator": "simseq", "n_per_group": 45, "de_share": 0, "mine": object()}
    check_parameters(parameters | {"baseline": "MYCN_amplified"}, extra=["mine"])
    with pytest.raises(DebenchError, match="from 2 to 40"):
        check_parameters(parameters, extra=["mine"])


def test_the_manual_lists_each_parameter_once_in_the_words_of_the_code():
    manual = project_path("docs/parameters.md").read_text("utf-8")
    assert sorted(re.findall(r"^\| `(\w+)` \| (.*?) \|", manual, re.MULTILINE)) == sorted(PARAMETERS.items())
