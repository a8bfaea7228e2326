"""How fast the search is, what a second thread adds, and how far it reaches beside the other engines."""

import csv
import os
import random
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import ROOT, print_table, run_median, run_once, speed_program

RUNS = 5
REDUCED = (("dhl", "2 2 2"), ("dhl", "2 2 2 1 3 2"), ("dhl", "1 1 1 1 1 3"), ("bhk", "1 1 2"), ("bhk", "5 5 5 5 5 7"),
           ("roof", "4 4 4 4 4 6"), ("narrow", "4 4 4 4 4 6"), ("dhl", "8 8 8 8 8 12"))
# The numbers 4 4 4 4 4 6, normalised.
LONG_REDUCED = (("dhl", "24 24 24 24 24 36"),)


def perfect_clears(build: Path) -> None:
    with open(ROOT / "tests/cases/perfect-clears.tsv", encoding="utf-8") as rows:
        known = {row["queue"]: row["answer"] for row in csv.DictReader(rows, delimiter="\t")}
    programs = {"search": speed_program(build, "perfect_clears")}
    if "PCF" in os.environ:
        programs["pcf"] = Path(os.environ["PCF"])
    least = {name: dict.fromkeys(known, float("inf")) for name in programs}
    wrong = {name: set[str]() for name in programs}
    for _ in range(RUNS):
        for name, program in programs.items():
            for queue, answer, seconds in map(str.split, run_median([program, *known], runs=1).output.splitlines()):
                least[name][queue] = min(least[name][queue], 1000 * float(seconds))
                wrong[name] |= {queue} if answer != known[queue] else set()

    def mean(name: str, answer: str) -> float:
        times = [time for queue, time in least[name].items() if known[queue] == answer]
        return sum(times) / len(times)

    totals = {name: sum(times.values()) for name, times in least.items()}
    print_table(["solver", "a yes, ms", "a no, ms", f"all {len(known)}, ms", "ratio", "wrong"],
                ([name, mean(name, "sat"), mean(name, "unsat"), total, total / totals["search"], len(wrong[name])]
                 for name, total in totals.items()))


def perfect_clears_with_hold(build: Path) -> None:
    """A bag and four pieces of the next."""
    draw = random.Random(3)
    queues = ["".join(draw.sample("IOTJLSZ", 7) + draw.sample("IOTJLSZ", 4)) for _ in range(500)]
    programs = {"search": speed_program(build, "perfect_clears")} | ({"pcf": Path(os.environ["PCF"])} if "PCF" in os.environ else {})
    least = {name: [float("inf")] * len(queues) for name in programs}
    solved = {}
    for _ in range(RUNS):
        for name, program in programs.items():
            lines = [line.split() for line in run_median([program, *queues], runs=1).output.splitlines()]
            least[name] = [min(time, 1000 * float(line[2])) for time, line in zip(least[name], lines, strict=True)]
            solved[name] = sum(line[1] == "sat" for line in lines)
    print_table(["solver", "mean, ms", "median, ms", "most, ms", "ratio", "solved"],
                ([name, statistics.mean(times), statistics.median(times), max(times), sum(times) / sum(least["search"]), solved[name]]
                 for name, times in least.items()))


def placement_row(hardtris: Path, path: Path, queue: str) -> Sequence[object]:
    path.write_text(f"hardtris game 1\nsize 10 40\nrotation srs\ngoal survive\nboard\npieces\n{queue}\nend\n", encoding="utf-8")
    commands: list[list[object]] = [[hardtris, "count", path]]
    if "COBRA" in os.environ:
        commands.append([os.environ["COBRA"], queue])
    rounds = [[run_median(command, runs=1) for command in commands] for _ in range(RUNS if len(queue) < 7 else 1)]
    ours, *peers = (min((runs[i] for runs in rounds), key=lambda run: run.cpu_seconds) for i in range(len(commands)))
    if any(ours.output.strip() not in peer.output.split() for peer in peers):
        raise SystemExit(f"the counts of {queue} differ")
    of_peer: list[object] = [peers[0].cpu_seconds, peers[0].cpu_seconds / ours.cpu_seconds] if peers else ["", ""]
    return [queue, f"{int(ours.output):,}", ours.cpu_seconds, ours.megabytes, *of_peer]


def reduced_game(hardtris: Path, path: Path, construction: str, numbers: str) -> Path:
    """Raw, and without its meta lines."""
    text = subprocess.run([hardtris, "reduce", "-", "--raw", "--construction", construction], input=numbers, text=True,
                          capture_output=True, check=True).stdout
    path.write_text("".join(line for line in text.splitlines(True) if not line.startswith("meta")), encoding="utf-8")
    return path


def reduced_row(hardtris: Path, path: Path, construction: str, numbers: str) -> Sequence[object]:
    run = run_median([hardtris, "solve", reduced_game(hardtris, path, construction, numbers)], runs=1, codes=(10, 20))
    return [f"`{construction}` {numbers}", "yes" if run.exit_code == 10 else "no", run.cpu_seconds]


def measure_search(build: Path) -> None:
    """The figures of docs/search.md.

    PCF may name a program around MinusKelvin/pcf that takes queues as arguments, looks for one perfect clear of
    each (one thread, simple_srs_spins, with hold if it has 11 pieces), and prints a line "QUEUE sat|unsat CPU_SECONDS".
    COBRA may name the program `bench` of Kixenon/cobra-movegen.
    LONG=1 adds the runs that take minutes.
    """
    hardtris = build / "hardtris"
    is_long = "LONG" in os.environ
    perfect_clears(build)
    perfect_clears_with_hold(build)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "a.game"
        print_table(["raw game", "answer", "CPU seconds"],
                    (reduced_row(hardtris, path, *game) for game in REDUCED + (LONG_REDUCED if is_long else ())))
        print_table(["queue", "plays", "CPU seconds", "MB", "cobra, CPU seconds", "times as fast"],
                    (placement_row(hardtris, path, queue) for queue in ("IOLJSZ", "IOLJSZT")[:1 + is_long]))


REFUTATIONS = {
    "survive `(SZ)*200` on 5 x 10": "size 5 10\ngoal survive\nboard\npieces\n(SZ)*200",
    "survive `(SZ)*200` on 7 x 7": "size 7 7\ngoal survive\nboard\npieces\n(SZ)*200",
}


def baseline_row(hardtris: Path, name: str, game: Path) -> Sequence[object]:
    pairs = [[run_median([program, "solve", game], runs=1, codes=(10, 20)) for program in (hardtris, os.environ["BASELINE"])]
             for _ in range(RUNS)]
    ours, theirs = (min(pair[i].cpu_seconds for pair in pairs) for i in range(2))
    return [name, ours, theirs, ours / theirs]


def threads_row(hardtris: Path, name: str, game: Path) -> Sequence[object]:
    pairs = [[run_once([hardtris, "solve", game, "--threads", threads]) for threads in (1, 2)] for _ in range(3)]
    if any(run.exit_code != 20 for pair in pairs for run in pair):
        raise SystemExit(f"{name} was not refuted")
    one, two = (min(pair[i].seconds for pair in pairs) for i in range(2))
    cpu_one, cpu_two = (min(pair[i].cpu_seconds for pair in pairs) for i in range(2))
    return [name, cpu_one, cpu_two, one / two]


def measure_threads(build: Path) -> None:
    """The table of threads in docs/search.md. Its speed-up needs two idle cores.

    BASELINE may name another build of hardtris to compare with.
    """
    hardtris = build / "hardtris"
    with TemporaryDirectory() as folder:
        path = Path(folder) / "a.game"
        rows = []
        baseline: list[Sequence[object]] = []
        for name, body in REFUTATIONS.items():
            path.write_text(f"hardtris game 1\n{body}\nend\n", encoding="utf-8")
            rows.append(threads_row(hardtris, name, path))
            baseline += [baseline_row(hardtris, name, path)] if "BASELINE" in os.environ else []
        print_table(["refutation", "CPU seconds, one thread", "CPU seconds, two threads", "speed-up in wall time"], rows)
        if baseline:
            print_table(["refutation", "CPU seconds", "baseline", "ratio"], baseline)


ENGINES = ("search", "sat", "ilp")
CPU_SECONDS = 2


def bags(count: int) -> str:
    """Each seven pieces are the seven kinds in some order."""
    generator = random.Random(1)
    return "".join("".join(generator.sample("IOTJLSZ", 7)) for _ in range(count // 7 + 1))[:count]


def reach(hardtris: Path, engine: str, sizes: Sequence[int], write: Callable[[int], Path]) -> str:
    """The last size before the first that is not decided in time."""
    reached = "none"
    for size in sizes:
        run = run_once(["prlimit", f"--cpu={CPU_SECONDS}", "--core=0", hardtris, "solve", write(size), "--engine", engine])
        if run.exit_code in (2, 4):
            raise SystemExit(f"exit code {run.exit_code} from the {engine} engine")
        if run.exit_code not in (10, 20) or run.cpu_seconds > CPU_SECONDS:
            return reached
        reached = f"{size:,}"
    return reached + "+"


def measure_engines(build: Path) -> None:
    """How far each engine reaches: the table of docs/solving.md."""
    hardtris = build / "hardtris"
    with TemporaryDirectory() as folder:
        path = Path(folder) / "a.game"

        def game(head: str, pieces: str) -> Path:
            path.write_text(f"hardtris game 1\n{head}\nboard\npieces\n{pieces}\nend\n", encoding="utf-8")
            return path

        families: dict[str, tuple[Sequence[int], Callable[[int], Path]]] = {
            "clear an empty board, 10 wide, `srs`: pieces":
                ((5, 10, 15, 20, 50), lambda n: game(f"size 10 {n * 4 // 10 + 4}\nrotation srs", bags(n))),
            "survive on 10 x 20: pieces":
                ((3, 10, 30, 100, 1000, 10000, 100000), lambda n: game("size 10 20\ngoal survive", bags(n))),
            "survive `(SZ)*200` on W x 6, a no: W":
                ((3, 5, 7), lambda width: game(f"size {width} 6\ngoal survive", "(SZ)*200")),
            "raw `dhl` of a a a, a yes: a":
                ((2, 8, 32, 128), lambda a: reduced_game(hardtris, path, "dhl", f"{a} {a} {a}")),
            "raw `dhl` of a a a a a a+2, a no: a":
                ((1, 3, 7, 15), lambda a: reduced_game(hardtris, path, "dhl", f"{a} " * 5 + str(a + 2))),
        }
        print_table(["family", "sizes tried", *ENGINES],
                    ([name, " ".join(map(str, sizes)), *(reach(hardtris, engine, sizes, write) for engine in ENGINES)]
                     for name, (sizes, write) in families.items()))
