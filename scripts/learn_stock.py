"""Writes catalogue/learnt/, the stock models of motion, as `animatricks catalogue learn` does.

python scripts/learn_stock.py CORPUS

The takes in blind_pairs.yaml are held out, so that the result can be compared with captures that it has not seen.
"""

from __future__ import annotations

import sys
from pathlib import Path

import yaml

from animatricks.authoring.catalogue import motion_files, read_descriptions
from animatricks.authoring.learning import Take, fit_all, read_takes, save_fits

PROJECT = Path(__file__).resolve().parent.parent
CREDITS = (
    "The data used in this project was obtained from mocap.cs.cmu.edu. "
    "The database was created with funding from NSF EIA-0196217.",
    "Microsoft Rocketbox, copyright (c) 2020 Microsoft, under the MIT licence.",
    "Open Motion Project by ACCAD/The Ohio State University is licensed under a Creative Commons Attribution 3.0 "
    "Unported License (https://creativecommons.org/licenses/by/3.0/). The data was modified.",
)


def held_out() -> set[str]:
    """By stem, since the corpus has some takes in two conversions."""
    actions = yaml.safe_load((PROJECT / "scripts/blind_pairs.yaml").read_text(encoding="utf-8"))
    return {Path(take).stem for action in actions.values() for take in action["takes"]}


def stock_takes(corpus: Path) -> list[Take]:
    unseen = held_out()
    files = [file for file in motion_files([corpus], PROJECT) if file.path.stem not in unseen]
    return list(
        read_takes(files, read_descriptions(corpus / "INDEX.tsv"), lambda error: print(error.source, error.cause))
    )


if __name__ == "__main__":
    takes = stock_takes(Path(sys.argv[1]))
    save_fits(PROJECT, fit_all(takes), takes, CREDITS)
