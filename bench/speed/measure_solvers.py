"""Real solvers on every game of `formulas` and of `ci`: the tables of docs/formulas.md and docs/benchmark.md, and the plot."""

import os
import re
from pathlib import Path

from cpu_bench import measure_suite
from timing import ROOT

CPU_SECONDS = int(os.environ.get("HARDTRIS_BENCH_SECONDS", "2"))
BOTH = {"search": "{hardtris} solve {game} --engine search --threads 1", "cadical": "cadical -q {cnf}"}
ON_FORMULAS = BOTH | {"kissat": "kissat -q {cnf}", "clasp": "clasp -q1 {opb16}"}
ON_CI = BOTH | {engine: "{hardtris} solve {game} --engine " + engine for engine in ("sat", "ilp")}
PLOT = ROOT / "docs" / "pictures" / "formulas-cactus.svg"
COLOURS = re.compile(r'<span class="key" style="background: (#\w+)"></span>([^<]*)')
STYLE = ("<style>svg { background: white } text { font: 12px sans-serif } .grid { stroke: #8883 } "
         ".limit { stroke: #888; stroke-dasharray: 4 3 }</style>")


def cactus_of(page: str) -> str:
    plot = page[page.index("<svg"):page.index("</svg>")].replace("wall time", "CPU time")
    legend = "".join(f'<text x="72" y="{54 + 15 * i}" fill="{colour}">{name}</text>\n'
                     for i, (colour, name) in enumerate(COLOURS.findall(page)))
    return f"{plot}{legend}{STYLE}</svg>\n"


def measure(build: Path) -> None:
    PLOT.write_text(cactus_of(measure_suite(build, "formulas", ON_FORMULAS, CPU_SECONDS)), encoding="utf-8")
    print(f"Wrote {PLOT.relative_to(ROOT)}.\n")
    measure_suite(build, "ci", ON_CI, CPU_SECONDS)
