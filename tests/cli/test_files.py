"""No command destroys a file that it was not asked to replace. The options come from the commands' own table."""

import itertools
import os
import re
import shutil
import signal
import subprocess

from command_lines import command_lines, copy_samples
from harness import HARDTRIS, ROOT, CommandTest

# The options that name a file to read. Every other FILE or FOLDER is written.
READ = {"certify": ["--groups"], "reduce": ["--construction"], "audit": ["--construction"], "discover": ["--rules", "--from"], "chance": ["--queues"],
        "duel": ["--check"], "decode": ["--proof"], "bench": ["--baseline"], "rocks": ["--shapes", "--check"]}
WON, LOST = "size 4 4\nboard\npieces\nOO", "size 4 4\nboard\npieces\nOS"


class Files(CommandTest):
    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused(self, *arguments, cause="would replace the input|the same file", **streams):
        before = self.contents()
        done = subprocess.run([HARDTRIS, *arguments], cwd=self.folder, text=True, stderr=subprocess.PIPE, check=False,
                              **{"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, **streams})
        self.assertEqual(done.returncode, 2, (arguments, done.stderr))
        self.assertRegex(done.stderr, cause, arguments)
        self.assertEqual(self.contents(), before, arguments)

    def outputs(self, command):
        named = re.findall(r"^  (--\S+) (?:FILE|FOLDER)\b", self.hardtris(command, "--help").stdout, re.MULTILINE)
        return [option for option in named if option not in READ.get(command, [])]

    def other_names(self, name):
        for link, make in (("soft", os.symlink), ("hard", os.link)):
            (self.folder / link).unlink(missing_ok=True)
            make(self.folder / name, self.folder / link)
        return name, f"./{name}", "soft", "hard"

    def test_an_output_is_never_an_input(self):
        copy_samples(self.folder)
        self.write("mine", "precious")
        for line in command_lines():
            operands = [word for word in line[1:] if (self.folder / word).is_file()]
            for output in self.outputs(line[0]):
                for option in READ.get(line[0], []):
                    for name in self.other_names("mine"):
                        self.refused(*line, option, "mine", output, name)
                # Collected results may be merged into one of their parts.
                for operand in operands if output != "--results" else []:
                    for name in self.other_names(operand):
                        self.refused(*line, output, name)
                    with open(self.folder / operand, "rb") as redirected:
                        self.refused(*("-" if word == operand else word for word in line), output, operand, stdin=redirected)

    def test_two_outputs_are_never_one_file(self):
        copy_samples(self.folder)
        self.write("mine", "precious")
        os.symlink("new", self.folder / "dangling")
        pairs = [(line, pair) for line in command_lines() for pair in itertools.combinations(self.outputs(line[0]), 2)]
        self.assertGreater(len(pairs), 30)
        for line, (first, second) in pairs:
            for one, other in (("new", "./new"), ("new", "dangling"), *(("mine", name) for name in self.other_names("mine"))):
                self.refused(*line, first, one, second, other)
        with open(self.folder / "mine", "ab") as redirected:
            self.refused("solve", "tiny.game", "--proof", "mine", stdout=redirected)

    def test_names_that_no_option_spells_out(self):
        copy_samples(self.folder)
        self.game(LOST, "p.cnf")
        self.refused("solve", "p.cnf", "--proof", "p")
        self.refused("solve", "tiny.game", "--proof", "q", "-o", "q.cnf")
        self.refused("combine", "parts", "-o", "parts/part-1.out")
        self.refused("combine", "parts", "-o", "parts/part-1.game")
        self.refused("solve", "tiny.game", "--split", "2", "--parts", "parts", "-o", "parts/part-1.game", cause="output folder")
        shutil.copy(next((ROOT / "reductions").rglob("roof.construction")), self.folder / "s.game")
        self.refused("audit", "--construction", "s.game", "--stray", "s")
        self.refused("audit", "--stray", "t", "-o", "t.cert")
        (self.folder / "games").mkdir()
        self.game(WON, "games/a.game")
        self.refused("bench", "own.suite", "--results", "own.suite")
        self.hardtris("bench", "smoke", "--list", "-o", "smoke")
        self.refused("bench", "games", "--solver", "search", "--csv", "games/a.game")

    def test_the_audit_takes_a_free_name(self):
        self.write("audit-stray.cert", "precious")
        report = self.hardtris("audit", "--construction", "bhk", "--without", "lock", "--quick", "--search", 0, code=1).stdout
        self.assertIn("audit-stray-2.game", report)
        self.assertEqual((self.folder / "audit-stray.cert").read_text(), "precious")

    def test_a_pair_changes_together(self):
        self.hardtris("solve", self.game(LOST), "--proof", "p", code=20)
        old = self.contents()
        self.hardtris("solve", "a.game", "--proof", "p", "--time-limit", 0)
        self.hardtris("rocks", "<>", "--count", 5, "--game", "p", "--certificate", "missing/c", code=3)
        self.hardtris("gen", "--triples", 2, "--target", 13, "--groups", "p", "-o", "/dev/full", code=3)
        self.assertEqual(self.contents(), old)
        self.hardtris("solve", self.game(WON), "--proof", "p", code=10)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.game", "p.cnf"])

    def test_a_closed_pipe_ends_every_command_quietly(self):
        copy_samples(self.folder)
        for line in command_lines():
            reader, writer = os.pipe()
            os.close(reader)
            done = subprocess.run([HARDTRIS, *line], cwd=self.folder, stdout=writer, stderr=subprocess.PIPE, text=True, check=False)
            os.close(writer)
            self.assertEqual(done.returncode, -signal.SIGPIPE, line)
            self.assertNotIn("cannot write", done.stderr)
        self.assertEqual(list(self.folder.glob(".hardtris*")), [])
