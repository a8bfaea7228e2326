"""How long a replay takes to write, and to open in headless Chromium: docs/pictures.md."""

import os
import re
import shutil
import statistics
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import print_table, run_median

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--window-size=1200,800"]
# Runs once the page has drawn its first board, and then jumps to the last.
PROBE = """<script>
const opened = performance.now();
play.seek(Infinity);
show();
document.title = `times ${opened} ${performance.now() - opened} ${play.length}`;
</script></body>"""
INSTANCES = ["1 1 1", "25 25 26 24 26 26", "480 480 481 479 481 481"]


def open_page(chromium: str, page: Path) -> list[float]:
    """Milliseconds from the start of loading to the first board, then to the last; and the pieces."""
    with TemporaryDirectory() as profile:
        as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
        command = [chromium, *FLAGS, *as_root, f"--user-data-dir={profile}", "--dump-dom", page.as_uri()]
        output = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    return [float(figure) for figure in re.findall(r"<title>times (\S+) (\S+) (\d+)<", output)[0]]


def measure_replay(build: Path) -> None:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        print("Skipped: chromium is not on PATH.")
        return
    hardtris = build / "hardtris"
    rows: list[list[object]] = []
    openings: list[float] = []
    with TemporaryDirectory() as folder:
        game, play, page = (Path(folder) / name for name in ("a.game", "a.cert", "a.html"))
        for numbers in INSTANCES:
            subprocess.run([hardtris, "reduce", "-", "-o", game], input=numbers, text=True, capture_output=True, check=True)
            subprocess.run([hardtris, "certify", game, "-o", play], check=True)
            written = run_median([hardtris, "render", game, play, "-o", page])
            kilobytes = page.stat().st_size // 1000
            page.write_text(page.read_text(encoding="utf-8").replace("</body>", PROBE), encoding="utf-8")
            opened, ended, pieces = (float(statistics.median(column)) for column in zip(*(open_page(chromium, page) for _ in range(5))))
            openings.append(opened)
            rows.append([f"{pieces:,.0f}", kilobytes, 1000 * written.seconds, opened, opened / openings[0], ended])
    print_table(["pieces", "page (kB)", "write (ms)", "open (ms)", "open, against the first", "jump to the end (ms)"], rows)
