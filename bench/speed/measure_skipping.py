"""The figures of docs/skipping.md."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import Run, print_table, run_median

GOALS = ("clear", "survive", "rows", "tetrises", "pieces", "height")


def pipeline(hardtris: Path, folder: Path, triples: int, target: int, options: str = "", scale: int = 1) -> list[Run]:
    """Runs reduce, certify and verify, with every number of the instance multiplied by `scale`."""
    numbers, groups, game, certificate = (folder / name for name in ("numbers", "groups", "game", "cert"))
    instance = run_median([hardtris, "gen", "--triples", triples, "--target", target, "--groups", groups], runs=1).output
    words = " ".join(line.split("//")[0] for line in instance.splitlines()).split()
    numbers.write_text(" ".join(str(int(word) * scale) for word in words[words.index("numbers") + 1:-1]))
    expand = ["--expand"] if "--expand" in options else []
    return [run_median([hardtris, *command], runs=3) for command in (
        ["reduce", numbers, *options.split(), "-o", game],
        ["certify", game, "--groups", groups, *expand, "-o", certificate],
        ["verify", game, certificate, "--backend", "skipping", "--json"])]


def row(name: str, runs: list[Run]) -> list[object]:
    report = json.loads(runs[-1].output)
    pieces = int(report["pieces"])
    return [name, f"{pieces:.2g}", f"{pieces - int(report['skipped']):,}", round(sum(run.cpu_seconds for run in runs), 3),
            max(run.megabytes for run in runs)]


def rows(hardtris: Path, folder: Path) -> Iterator[list[object]]:
    yield row("s = 100, T = 1000", pipeline(hardtris, folder, 100, 1000))
    yield row("the same, numbers times 10^6", pipeline(hardtris, folder, 100, 1000, scale=10**6))
    yield row("s = 1000, T = 1000", pipeline(hardtris, folder, 1000, 1000))
    yield row("s = 10,000, T = 1000", pipeline(hardtris, folder, 10000, 1000))
    yield row("s = 100, T = 1000, `--agility 2`", pipeline(hardtris, folder, 100, 1000, "--agility 2"))
    by_goal = (pipeline(hardtris, folder, 3, 10**30, f"--goal {goal}") for goal in GOALS)
    yield row("s = 3, T = 10^30, the slowest goal", max(by_goal, key=lambda runs: sum(run.cpu_seconds for run in runs)))
    yield row("s = 3, T = 7400, `--expand`", pipeline(hardtris, folder, 3, 7400, "--expand"))


def compare_back_ends(hardtris: Path, folder: Path) -> None:
    pipeline(hardtris, folder, 3, 200)
    direct, skipping = (run_median([hardtris, "verify", folder / "game", folder / "cert", "--backend", name], runs=3).cpu_seconds
                     for name in ("direct", "skipping"))
    print_table(["`verify`, CPU seconds", "`direct`", "`skipping`", "ratio"], [["s = 3, T = 200", direct, skipping, direct / skipping]])


def measure_skipping(build: Path) -> None:
    with TemporaryDirectory() as name:
        print_table(["instance", "pieces", "of them stepped", "CPU seconds", "MB"], rows(build / "hardtris", Path(name)))
        compare_back_ends(build / "hardtris", Path(name))
