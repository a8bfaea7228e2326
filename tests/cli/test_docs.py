"""Runs the console blocks of each page in order, and compares what they print. `...` stands for any lines."""

import os
import re
import subprocess
from pathlib import Path

from harness import HARDTRIS, ROOT, CommandTest

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "instances" / "README.md"]


def examples(page):
    for block in re.findall(r"^```console\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL):
        yield from re.findall(r"^\$ ((?:.*<<\s*'?(\w+)'?.*\n(?:.*\n)*?\2|(?:.*\\\n)*.*))\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE)


def as_pattern(expected):
    lines = (r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n" for line in expected.splitlines())
    return "".join(lines)


class Docs(CommandTest):
    def check_page(self, page):
        folder = self.folder / f"{page.parent.name}-{page.stem}"
        folder.mkdir()
        (folder / "instances").symlink_to(ROOT / "instances")
        environment = dict(os.environ, PATH=f"{Path(HARDTRIS).parent}:{os.environ['PATH']}")
        for command, _, expected in examples(page):
            done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, stdin=subprocess.DEVNULL, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=300, check=False)
            self.assertTrue(re.fullmatch(as_pattern(expected), done.stdout), f"$ {command}\n{done.stdout}\nexpected:\n{expected}")
        for picture in re.findall(r"!\[.*?\]\((.*?)\)", page.read_text()):
            remade = folder / Path(picture).name
            if remade.exists():
                self.assertEqual(remade.read_text(), (page.parent / picture).read_text(), f"{picture} is out of date")

    def test_examples(self):
        self.assertGreater(sum(len(list(examples(page))) for page in PAGES), 20)
        for page in PAGES:
            with self.subTest(page.name):
                self.check_page(page)

    def test_links(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", prose):
                self.assertTrue((page.parent / target).exists(), f"{page.name} links to {target}")

    def test_every_command_has_help_with_an_example_and_a_row_in_the_docs(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.hardtris("--help").stdout, re.MULTILINE)
        self.assertIn("verify", commands)
        for command in commands:
            self.assertRegex(self.hardtris(command, "--help").stdout, rf"(?s)\nexample:\n.*hardtris {command}")
            self.assertIn(f" `{command}`", (ROOT / "docs" / "commands.md").read_text())
