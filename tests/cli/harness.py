"""What every command-line test uses."""

import atexit
import csv
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HARDTRIS = os.environ.get("HARDTRIS", str(ROOT / "build" / "hardtris"))
# A sanitized build cannot start under a cap on its address space.
SANITIZED = "ASAN_OPTIONS" in os.environ


def unpack_cases():
    """A copy of tests/cases in which each NAME.cases has become the folder NAME."""
    cases = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, cases)
    shutil.copytree(ROOT / "tests" / "cases", cases, dirs_exist_ok=True)
    for pack in sorted(cases.glob("*.cases")):
        (cases / pack.stem).mkdir()
        _, *parts = re.split(r"\n==> (.*) <==\n", pack.read_text(encoding="utf-8"))
        for name, text in zip(parts[::2], parts[1::2]):
            (cases / pack.stem / name).write_text(text, encoding="utf-8")
    return cases


CASES = unpack_cases()


def table(path):
    with open(path, encoding="utf-8") as rows:
        return list(csv.DictReader(rows, delimiter="\t"))


class CommandTest(unittest.TestCase):
    """Runs each test in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def game(self, body, name="a.game"):
        return self.write(name, f"hardtris game 1\n{body}\nend\n")

    def certificate(self, body, name="a.cert"):
        return self.write(name, f"hardtris certificate 1\n{body}\nend\n")

    def hardtris(self, *arguments, code=0, stdin="", **options):
        """Asserts the exit code, or one of a tuple of them."""
        done = subprocess.run([HARDTRIS, *map(str, arguments)], cwd=self.folder, input=stdin, capture_output=True,
                              encoding="utf-8", errors="replace", timeout=300, check=False, **options)
        self.assertIn(done.returncode, code if isinstance(code, tuple) else (code,),
                      f"{arguments}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}")
        return done

    def report(self, *arguments, **options):
        return json.loads(self.hardtris(*arguments, "--json", **options).stdout)
