"""A small job for every command, on the files of tests/released/1. Tests that must hold for all commands run these."""

import re
import shutil
import subprocess

from harness import HARDTRIS, ROOT

LINES = {
    "gen": "--triples 3 --target 40 --answer no",
    "partition": "numbers.txt",
    "reduce": "numbers.txt",
    "certify": "reduced.game",
    "verify": "small.game small.cert",
    "extract": "reduced.game reduced.cert",
    "audit": "--construction roof",
    "discover": "--pieces IJLTZ --agility hard-drop --width 3",
    "solve": "small.game",
    "count": "tiny.game",
    "chance": "queues/duel.game --queues [OI]p2 --lost",
    "duel": "queues/duel.game --kinds IO --strategy duel.strategy",
    "combine": "parts",
    "encode": "tiny.game",
    "decode": "tiny.game picosat.model",
    "bench": "--collect results.jsonl",
    "show": "small.game small.cert",
    "render": "small.game small.cert --format svg",
    "fumen": "link.fumen",
    "rocks": "jets.txt --count 1e12",
    "collide": "two.scene",
}


def command_lines():
    """By the program's own table, so that a new command fails here until it has a line."""
    overview = subprocess.run([HARDTRIS, "--help"], capture_output=True, text=True, check=True).stdout
    names = re.findall(r"^  (\S+)", overview.split("example:")[0], re.MULTILINE)
    assert set(names) == set(LINES), f"LINES and the table of commands differ in {set(names) ^ set(LINES)}"
    return [[name, *LINES[name].split()] for name in names]


def copy_samples(folder):
    for release in sorted((ROOT / "tests" / "released").iterdir(), reverse=True):
        shutil.copytree(release, folder, dirs_exist_ok=True)
