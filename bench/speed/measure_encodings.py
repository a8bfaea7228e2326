"""The figures of docs/encodings.md: the sizes of formulas, their estimates, and how far the sat engine reaches."""

import csv
import math
import re
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROOT, print_table, run_median, run_once

CPU_SECONDS = 60
MEBIBYTES = {"M": 1, "G": 1024}
# Games of `hard`. The estimates of the larger ones are extrapolated from their first pieces.
ESTIMATED = {"drop-105": "cnf", "few-106": "lp", "slim-105": "mps", "random-106": "cnf", "raw-109": "cnf"}


def reduced(hardtris: Path, construction: str, numbers: str) -> str:
    text = subprocess.run([hardtris, "reduce", "-", "--raw", "--construction", construction],
                          input=numbers, capture_output=True, text=True, check=True).stdout
    return re.sub(r"(?m)^meta.*\n", "", text)


def cpu_seconds(command: list[object], codes: tuple[int, ...] = (10, 20)) -> float:
    """The limit is on CPU time, so that a busy machine changes little."""
    run = run_once(["prlimit", f"--cpu={CPU_SECONDS}", *command])
    return run.cpu_seconds if run.exit_code in codes else math.inf


def game_row(hardtris: Path, game: Path, construction: str, numbers: str) -> list[object]:
    game.write_text(reduced(hardtris, construction, numbers))
    formula = subprocess.check_output([hardtris, "encode", game, "--plain"], text=True)
    sizes = re.findall(r"(?m)^p cnf (\d+) (\d+)", formula)[0]
    return [f"raw `{construction}` of {numbers}", *(f"{int(size):,}" for size in sizes),
            cpu_seconds([hardtris, "solve", game, "--engine", "sat"])]


def proof_row(hardtris: Path, game: Path) -> list[float]:
    proof, answer = game.with_suffix(".drat"), game.with_suffix(".out")
    answer.write_text("s UNSATISFIABLE\n")
    return [cpu_seconds([hardtris, "solve", game, "--proof", proof], (20,)),
            cpu_seconds([hardtris, "decode", game, answer, "--proof", proof], (1,))]


def perfect_clears_row(hardtris: Path, game: Path) -> list[object]:
    with open(ROOT / "tests/cases/perfect-clears.tsv", encoding="utf-8") as rows:
        queues = [row["queue"] for row in csv.DictReader(rows, delimiter="\t")]
    times = []
    for queue in queues:
        game.write_text(f"hardtris game 1\nsize 10 8\nrotation srs\nboard\npieces\n{queue}\nend\n")
        times.append(cpu_seconds([hardtris, "solve", game, "--engine", "sat"]))
    return [f"{sum(map(math.isfinite, times))} of {len(queues)}", statistics.median(times), max(times)]


def estimate_row(hardtris: Path, folder: Path, name: str, form: str) -> list[object]:
    subprocess.run([hardtris, "bench", "hard", "--filter", name, "--export", folder], check=True)
    encode: list[str | Path] = [hardtris, "encode", folder / f"{name}.game", "--format", form, "-o", "/dev/null"]
    refusal = subprocess.run([*encode, "--memory-limit", "32M"], capture_output=True, text=True, check=False).stderr
    size, unit = re.findall(r"about ([\d.]+) (\w)iB", refusal)[0]
    estimate, peak = float(size) * MEBIBYTES[unit], run_median(encode, runs=1).megabytes
    return [name, form, estimate, peak, estimate / peak]


def measure_sizes(build: Path) -> None:
    """The bytes of the plain and the compact formula."""
    hardtris = build / "hardtris"
    games = (("roof", "4 4 4 4 4 6"), ("roof", "6 6 7 5 6 8 9 5 5"), ("bhk", "5 5 5 5 5 7"), ("dhl", "5 5 5 5 5 7"))
    print_table(["raw game", "plain, MB", "compact, MB", "compact with no comments, MB"],
                ([f"`{construction}` of {numbers}",
                  *(len(subprocess.check_output([hardtris, "encode", "-", *flags], input=reduced(hardtris, construction, numbers), text=True)) / 1e6
                    for flags in (["--plain"], list[str](), ["--no-comments"]))] for construction, numbers in games))


def measure_encodings(build: Path) -> None:
    hardtris = build / "hardtris"
    with TemporaryDirectory() as folder:
        yes, no = Path(folder, "yes.game"), Path(folder, "no.game")
        print_table(["game", "variables", "clauses", "sat, CPU s"],
                    [game_row(hardtris, yes, "dhl", "1 1 2 1 1 2"), game_row(hardtris, no, "bhk", "5 5 5 5 5 7")])
        print_table(["the no with a proof, CPU s", "its check, CPU s"], [proof_row(hardtris, no)])
        print_table(["perfect clears decided by sat", "median, CPU s", "most, CPU s"], [perfect_clears_row(hardtris, yes)])
        print_table(["game", "format", "estimate, MiB", "peak, MiB", "ratio"],
                    (estimate_row(hardtris, Path(folder), name, form) for name, form in ESTIMATED.items()))
