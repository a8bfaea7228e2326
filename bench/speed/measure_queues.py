"""The figures and tables of docs/queues.md.

SFINDER may hold a command that runs knewjade/solution-finder, such as `java -jar sfinder.jar`.
LONG=1 adds the runs that take minutes.
"""

import json
import os
import shlex
from collections.abc import Iterator
from contextlib import chdir
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import print_table, run_median

KINDS = "IOTJLSZ"
SMALL_BOARDS = ("3 6", "4 4", "4 5", "4 6", "5 4", "6 4")
ROW_BOARDS = ("6 20", "10 5")
LONG_ROW_BOARDS = ("11 5",)
# By width: the most rows on which the longest play of S and Z is found within a minute.
HIGHEST = {6: 7, 10: 4}
# Top row first.
SETUPS = ("###......./###......./####.....#/####.....#", "#........./#........./###......#/######..##/#######.##/#######.##")


def write_game(size: str, rest: str) -> str:
    Path("a.game").write_text(f"hardtris game 1\nsize {size}\nrotation srs\n{rest}\nend\n", encoding="utf-8")
    return "a.game"


def chance_rows(hardtris: Path) -> Iterator[list[object]]:
    for setup in SETUPS:
        rows = setup.split("/")
        game = write_game(f"10 {len(rows) + 4}", "\n".join([f"hold yes\ngoal perfect {len(rows)}\nboard", *rows, "pieces"]))
        ours = run_median([hardtris, "chance", game, "--queues", "*p7"], runs=3)
        row: list[object] = [f"{len(rows)} rows, {setup.count('.') // 4} pieces", ours.output.strip(), ours.cpu_seconds]
        if "SFINDER" in os.environ:
            field = "\n".join([str(len(rows)), *rows]).replace("#", "X").replace(".", "_")
            Path("field.txt").write_text(field + "\n", encoding="utf-8")
            peer = run_median([*shlex.split(os.environ["SFINDER"]), "percent", "-fp", "field.txt", "-p", "*p7", "-th", 1], runs=1)
            if f"({ours.output.strip()})" not in peer.output:
                raise SystemExit(f"solution-finder does not find {ours.output}")
            row.append(round(peer.cpu_seconds / ours.cpu_seconds))
        yield row if "SFINDER" in os.environ else [*row, ""]


def survivable_sets(hardtris: Path, size: str) -> str:
    """The largest ones. A set is lost if a part of it is."""
    game = write_game(size, "entry any\ngoal survive\nboard\npieces")
    won = {""}
    for count in range(1, len(KINDS) + 1):
        for kinds in map("".join, combinations(KINDS, count)):
            if all(kinds.replace(kind, "") in won for kind in kinds):
                code = run_median([hardtris, "duel", game, "--kinds", kinds], runs=1, codes=(10, 20)).exit_code
                won |= {kinds} if code == 10 else set()
    return ", ".join(sorted(kinds or "none" for kinds in won if not any(set(kinds) < set(other) for other in won)))


def longest_alternation(hardtris: Path, width: int, height: int) -> object:
    if height > HIGHEST[width]:
        return ""
    game = write_game(f"{width} {height}", "entry any\ngoal pieces 1\nboard\npieces\n(SZ)*1000")
    return json.loads(run_median([hardtris, "solve", game, "--optimize", "--json"], runs=1, codes=(30,)).output)["value"]


def first_row(hardtris: Path, size: str) -> list[object]:
    game = write_game(size, "goal rows 1\nboard\npieces")
    done = run_median([hardtris, "duel", game, "--kinds", KINDS, "--json"], runs=1, codes=(10, 20))
    return [size.replace(" ", " × "), "yes" if done.exit_code == 10 else "no", f"{int(json.loads(done.output)['positions']):,}",
            done.cpu_seconds, done.megabytes]


def measure_queues(build: Path) -> None:
    hardtris = build / "hardtris"
    with TemporaryDirectory() as name, chdir(name):
        print_table(["`*p7` with hold", "won", "CPU seconds", "times as fast as solution-finder"], chance_rows(hardtris))
        print_table(["board", "largest sets that can be survived"],
                    ([size.replace(" ", " × "), survivable_sets(hardtris, size)] for size in SMALL_BOARDS))
        print_table(["board", "one row can be forced", "positions", "CPU seconds", "MB"],
                    (first_row(hardtris, size) for size in ROW_BOARDS + (LONG_ROW_BOARDS if "LONG" in os.environ else ())))
        heights = range(2, max(HIGHEST.values()) + 1)
        print_table(["width", *(f"{height} rows" for height in heights)],
                    ([width, *(longest_alternation(hardtris, width, height) for height in heights)] for width in HIGHEST))
