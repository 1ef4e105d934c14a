"""python -m benchmarks [headline] [peers] [designs] [scaling] [interfaces]"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from debench.settings import ONE_THREAD

SECTIONS = ("headline", "peers", "designs", "scaling", "interfaces")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=SECTIONS, help=f"any of {', '.join(SECTIONS)}")
    parser.add_argument("--seed", type=int, default=0, help="draws other tables")
    parser.add_argument("--cap", type=float, default=8, help="seconds beyond which a peer gets fewer genes")
    parser.add_argument("--out", type=Path, default=Path("_build/bench"))
    options = parser.parse_args()
    # One core for everyone. This must come before NumPy is imported, and R inherits it.
    os.environ |= ONE_THREAD
    import_module("debench.methods").warm_up()
    options.out.mkdir(parents=True, exist_ok=True)
    for section in options.sections:
        results = import_module(f"benchmarks.{section}").run(options)
        results.to_csv(options.out / f"{section}.tsv", sep="\t", index=False, float_format="%.5g")
        print(results.to_string(index=False, float_format="{:.5g}".format, na_rep=""))


if __name__ == "__main__":
    main()
