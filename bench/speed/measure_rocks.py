"""The figures of docs/rocks.md.

ROCKS_PEER may name a program to compare with. Run as `PEER time JETS RUNS`, it must print the heights after
2022 and 10^12 rocks, and the median time for both in microseconds, as speed-rocks does.
"""

import os
import random
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import print_table, run_median, speed_program

SEEDS = range(1, 21)


def write_jets(path: Path, seed: int, count: int) -> Path:
    path.write_text("".join(random.Random(seed).choices("<>", k=count)) + "\n")
    return path


def time_both_answers(program: Path | str, jets: Path) -> tuple[list[str], float]:
    *heights, microseconds = run_median([program, "time", jets, 500], runs=1).output.split()
    return heights, float(microseconds)


def compare(ours: Path, folder: Path) -> None:
    peer = os.environ.get("ROCKS_PEER")
    times: dict[str, list[float]] = {"hardtris, µs": [], "peer, µs": [], "peer / hardtris": []}
    for seed in SEEDS:
        jets = write_jets(folder / "jets", seed, 10091)
        heights, our_time = time_both_answers(ours, jets)
        times["hardtris, µs"].append(our_time)
        if peer:
            peer_heights, peer_time = time_both_answers(peer, jets)
            if peer_heights != heights:
                print(f"Seed {seed}: the peer answers {peer_heights}, and hardtris {heights}.")
            times["peer, µs"].append(peer_time)
            times["peer / hardtris"].append(peer_time / our_time)
    print_table([f"10,091 jets, {len(SEEDS)} patterns", "least", "median", "most"],
                ([name, min(values), statistics.median(values), max(values)] for name, values in times.items() if values))


def measure_rocks(build: Path) -> None:
    ours = speed_program(build, "rocks")
    with TemporaryDirectory() as name:
        folder = Path(name)
        compare(ours, folder)
        jets = write_jets(folder / "million", 1, 10**6)
        runs = ((options, run_median([build / "hardtris", "rocks", jets, *options.split()], runs=3))
                for options in ("--count 1e12", "--count 1e8 --no-cycle"))
        print_table(["a million jets", "CPU seconds", "MB"], ([f"`{options}`", run.cpu_seconds, run.megabytes] for options, run in runs))
    totals = run_median([ours, "census", 16], runs=1).output.splitlines()[-1].split()
    print_table(["patterns of 1 to 16 jets", "proved without shafts", "with shafts", "no proof"],
                [[f"{count:,}" for count in (sum(map(int, totals)), *map(int, totals))]])
