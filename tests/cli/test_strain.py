"""Input past the limits, and output that cannot be written, under a cap on memory and time."""

import os
import resource
import signal
import subprocess

from harness import HARDTRIS, SANITIZED, CommandTest

SMALL = "size 4 4\nboard\n##..\n##..\npieces\nO"
# Each reads the file `input`.
READERS = [["partition", "input"], ["reduce", "input"], ["certify", "input"], ["certify", "r.game", "--groups", "input"],
           ["verify", "input", "a.cert"], ["verify", "a.game", "input"], ["extract", "r.game", "input"], ["show", "input"],
           ["solve", "input"], ["count", "input"], ["encode", "input", "--format", "cnf"], ["decode", "a.game", "input"],
           ["rocks", "input"], ["rocks", "<>", "--shapes", "input"], ["rocks", "<>", "--check", "input"], ["collide", "input"],
           ["render", "input", "--format", "svg"], ["fumen", "input"], ["bench", "./input", "--solver", "search"]]
WRITERS = [["gen", "--triples", "2", "--target", "20"], ["partition", "numbers"], ["reduce", "numbers"], ["certify", "r.game"],
           ["verify", "a.game", "a.cert"], ["extract", "r.game", "r.cert"], ["show", "a.game"], ["solve", "a.game"], ["count", "a.game"],
           ["encode", "a.game", "--format", "cnf"], ["encode", "a.game", "--format", "lp"], ["rocks", "<>"], ["render", "a.game"],
           ["render", "a.game", "a.cert", "--format", "html"], ["audit", "--construction", "bhk"], ["verify", "--help"]]


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Strain(CommandTest):
    def setUp(self):
        super().setUp()
        self.game(SMALL)
        self.certificate("O:>!")
        self.write("numbers", "2 2 2")
        self.hardtris("reduce", "numbers", "--raw", "-o", "r.game")
        self.hardtris("certify", "r.game", "-o", "r.cert")

    def run_capped(self, *arguments, code, **options):
        return self.hardtris(*arguments, code=code, preexec_fn=capped, **options)

    def test_files_that_are_not_input(self):
        path = self.folder / "input"
        for make, remove in ((path.touch, path.unlink), (lambda: path.write_bytes(bytes(range(256)) * 9), path.unlink),
                             (lambda: path.symlink_to("/dev/zero"), path.unlink), (path.mkdir, path.rmdir), (lambda: None, lambda: None)):
            make()
            for command in READERS:
                done = self.run_capped(*command, "-o", "out", code=2)
                self.assertIn("input", done.stderr, command)
                self.assertFalse((self.folder / "out").exists())
            remove()

    def test_enormous_games_are_answered_or_refused(self):
        deep = "(" * 64 + "I" + f")*{'9' * 10000}" * 64
        wide = f"size 65536 {10**30}\nboard\n(#{'.' * 65535})*{10**29}\npieces\n(T)*{10**30}"
        # The first can be won, and the second has too few cells.
        for body, counts, codes in ((f"size 4 4\nboard\npieces\n{deep}", [""], (0, 10)), (wide, ["", "0\n"], (0, 20))):
            self.game(body, "big.game")
            self.run_capped("show", "big.game", code=0)
            self.run_capped("verify", "big.game", self.certificate(""), code=1)
            self.run_capped("render", "big.game", code=(0, 3))
            counted = self.run_capped("count", "big.game", code=(0, 3))
            self.assertIn(counted.stdout, counts)
            self.assertNotIn("out of memory", counted.stderr)
            self.assertIn("limit", self.run_capped("encode", "big.game", "--format", "cnf", code=3).stderr)
            for engine in ("search", "sat", "ilp"):
                self.run_capped("solve", "big.game", "--engine", engine, code=codes)

    def test_results_past_the_limits(self):
        self.assertIn("10,000 digits", self.run_capped("reduce", "-", stdin=f"{'9' * 9999} " * 3, code=3).stderr)
        self.assertIn("65,536", self.run_capped("reduce", "-", stdin="2 " * 33000, code=3).stderr)
        self.assertIn("--memory-limit", self.run_capped("reduce", "-", "--expand", stdin=f"{10**30} " * 3, code=3).stderr)
        self.assertIn("epsilon", self.run_capped("reduce", "numbers", "--goal", "rows", "--epsilon", "0.0001", code=3).stderr)
        self.assertIn("--memory-limit", self.run_capped("gen", "--triples", "1e8", "--target", "100", code=3).stderr)
        self.assertIn("10,000 digits", self.run_capped("gen", "--triples", "1", "--target", "10^99999999999", code=2).stderr)

    def test_a_full_disk_and_a_closed_pipe(self):
        reading, writing = os.pipe()
        os.close(reading)
        with open("/dev/full", "wb") as full, open(writing, "wb") as closed:
            for command in WRITERS:
                for target, ending in ((full, (3, True)), (closed, (-signal.SIGPIPE, False))):
                    done = subprocess.run([HARDTRIS, *command], cwd=self.folder, stdout=target, stderr=subprocess.PIPE, text=True, check=False)
                    self.assertEqual((done.returncode, "cannot write" in done.stderr), ending, (command, done.stderr))

    def test_a_failed_write_leaves_the_old_file(self):
        self.write("out", "old")
        self.hardtris("reduce", "numbers", "--expand", "-o", "out", code=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual(list(self.folder.glob(".*")), [])
