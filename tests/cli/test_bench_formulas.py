"""What a competition checks: models, costs, optima and proofs. And the gate that fails a build."""

import gzip
import lzma
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from bench_harness import BenchTest, fake, is_installed, outcomes
from harness import ROOT, table

LIAR = shlex.join([sys.executable, "-SB", str(Path(__file__).with_name("fake_formula_solver.py"))])
# Unit propagation alone does not refute it.
HARD_NO = "random width=4 height=5 pieces=4 kinds=SZT agility=hard-drop seed=1"
# No row can vanish, and three of the pieces fit.
THREE_FIT = "size 3 6\ngoal pieces {}\nboard\npieces\nOOOO"
REAL = {
    "kissat": "kissat {cnf} {proof}",
    "cadical": "cadical {cnf} {proof}",
    "cadical-text": "cadical --no-binary {cnf} {proof}",
    "picosat": "picosat -R {proof} {cnf}",
    "cryptominisat5": "cryptominisat5 {cnf}",
    "z3": "z3 {cnf}",
    "z3-wcnf": "z3 -model {wcnf}",
    "clasp-wcnf": "clasp {wcnf}",
    "clasp-opb": "clasp {opb16}",
    "sat4j-cnf": "java -jar /usr/share/java/org.ow2.sat4j.core.jar {cnf}",
    "sat4j-wcnf": "java -jar /usr/share/java/org.ow2.sat4j.maxsat.jar {wcnf}",
    "sat4j-opb": "java -jar /usr/share/java/org.ow2.sat4j.pb.jar {opb}",
    "minisat+": "minisat+ {opb}",
    "highs": "highs {mps} --solution_file {out}",
    "scip": "scip -f {mps}",
    "cbc": "cbc {mps} solve solution {out}",
}


class FormulaTest(BenchTest):
    def setUp(self):
        super().setUp()
        self.game(THREE_FIT.format(1), "one.game")
        self.game(THREE_FIT.format(4), "four.game")
        self.suite("game yes file path=won.game status=sat by=inspection", f"game no {HARD_NO}",
                   "game best file path=one.game optimum=3 by=inspection",
                   "game short file path=four.game optimum=3 by=inspection", name="f.suite")

    def check(self, game, command, outcome, detail="", *options):
        code = int(outcome in ("wrong", "could-not-start"))
        (run,) = self.report("bench", "f.suite", "--filter", game, "--solver", f"s={command}", *options, code=code)["runs"]
        self.assertEqual(run["outcome"], outcome, run["detail"])
        self.assertIn(detail, run["detail"])


@unittest.skipUnless(shutil.which("picosat"), "needs picosat")
class LieTest(FormulaTest):
    def test_each_lie_is_caught_and_the_truth_is_not(self):
        for game, lie, files, outcome, detail in (
            ("yes", "honest", "{cnf}", "right", ""),
            ("yes", "breaks-a-clause", "{cnf}", "wrong", "clause"),
            ("best", "honest", "{wcnf}", "right", ""),
            ("short", "honest", "{wcnf}", "right", ""),
            ("best", "false-cost", "{wcnf}", "wrong", "cost"),
            ("best", "honest", "{wcnf22}", "right", ""),
            ("best", "false-cost", "{wcnf22}", "wrong", "cost"),
            ("short", "false-optimum", "{wcnf}", "wrong", "but the optimum is 3"),
            ("short", "stops-early", "{wcnf}", "unknown", "claimed no optimum"),
            ("no", "honest", "{cnf} {proof}", "right", ""),
            ("no", "no-proof", "{cnf} {proof}", "wrong", "proof is missing"),
            *(("no", lie, "{cnf} {proof}", "wrong", "proof is bad") for lie in ("empty-proof", "bare-proof", "garbage-proof", "swaps-the-formula")),
        ):
            with self.subTest(lie, game=game):
                self.check(game, f"{LIAR} {lie} {files}", outcome, detail)
        self.check("short", "sh -c 'echo s UNSATISFIABLE' {wcnf22}", "wrong", "has an optimum")

    def test_a_command_that_asks_for_no_model_is_told_so(self):
        self.check("yes", "sh -c 'echo SATISFIABLE; exit 10' {cnf}", "crashed", "write that to {out}")

    def test_a_better_play_outweighs_an_optimum(self):
        solvers = [f"--solver={lie}={LIAR} {lie} {{wcnf}}" for lie in ("false-optimum", "honest")]
        self.suite("game g file path=four.game", name="f.suite")
        self.assertEqual(self.report("bench", "f.suite", *solvers, code=1)["failures"],
                         ["false-optimum is wrong on g: it claimed an optimum of 0, but honest did better"])
        self.suite("game g file path=four.game optimum=2 by=guess", name="f.suite")
        self.assertIn("the suite is wrong: it calls 2 the optimum", self.report("bench", "f.suite", solvers[1], code=1)["failures"][0])

    def test_an_outside_checker_has_the_last_word(self):
        for checker, outcome in (("printf 'c 50%%\\rs VERIFIED\\n%.0s%.0s'", "right"), ("true", "wrong"), ("./absent", "could-not-start"),
                                 ("sh -c 'echo s NOT VERIFIED' {cnf} {proof}", "wrong"), ("sh -c 'kill -SEGV $$'", "unknown")):
            with self.subTest(checker):
                self.check("no", f"{LIAR} bare-proof {{cnf}} {{proof}}", outcome, "", "--proof-checker", checker)
        for command, outcome in (("cadical", "right"), (f"{LIAR} bare-proof", "wrong")) * bool(shutil.which("drat-trim")):
            self.check("no", f"{command} {{cnf}} {{proof}}", outcome, "", "--proof-checker", "drat-trim")

    def test_a_plan_keeps_the_checker_and_the_optimum(self):
        self.hardtris("bench", "f.suite", "--filter", "no", "--solver", f"s={LIAR} bare-proof {{cnf}} {{proof}}",
                      "--proof-checker", "sh -c 'sleep 0.3; echo s VERIFIED'", "--plan", "a")
        self.hardtris("bench", "f.suite", "--filter", "short", "--solver", f"s={LIAR} false-optimum {{wcnf}}", "--plan", "b", "--time-limit", 5000)
        for plan, outcome in (("a", "right"), ("b", "wrong")):
            subprocess.run(["sh", self.folder / plan / "jobs.txt"], capture_output=True, check=False)
            self.assertEqual(self.report("bench", "--collect", plan, code=int(outcome == "wrong"))["runs"][0]["outcome"], outcome)
        self.assertGreaterEqual(self.records("a/job-1.jsonl")[0]["proof_seconds"], 0.3)
        self.assertIn("--time=251\n", (self.folder / "b" / "slurm.sh").read_text())


class FormatTest(FormulaTest):
    def test_every_installed_solver(self):
        solvers = [f"--solver={name}={command}" for name, command in REAL.items() if is_installed(command)]
        self.suite("game yes file path=won.game", "game no file path=lost.game status=unsat by=inspection",
                   "game best file path=one.game optimum=3 by=inspection", "game short file path=four.game optimum=3 by=inspection")
        self.assertEqual([run for run in self.report("bench", "own.suite", *solvers)["runs"] if run["outcome"] != "right"], [])

    def test_the_stored_words_for_giving_up(self):
        for path in (ROOT / "tests" / "released" / "2" / "answers").glob("*.unknown"):
            with self.subTest(path.name):
                command = "sh -c 'cat \"$0\"; exit 15' " + shlex.quote(str(path)) + " {cnf}"
                (run,) = self.report("bench", "f.suite", "--filter", "yes", "--solver", f"s={command}")["runs"]
                self.assertIn(run["outcome"], ("unknown", "out-of-memory"), run["detail"])

    def test_an_export_names_its_source_and_hides_the_answer(self):
        for form, ending, read in (("cnf.gz", "cnf.gz", gzip.open), ("wcnf22.xz", "wcnf.xz", lzma.open), ("opb", "opb", open), ("mps", "mps", open)):
            self.hardtris("bench", self.folder / "f.suite", "--filter", "short", "--export", "out", "--format", form)
            (row,) = table(self.folder / "out" / "index.tsv")
            self.assertEqual((row["status"], row["optimum"]), ("unsat", "3"))
            with read(self.folder / "out" / f"short.{ending}", "rt") as stream:
                text = stream.read()
            self.assertIn(f"suite f.suite, game short, hash {row['hash']}", text)
            self.assertNotRegex(text, "unsat|inspection")

    def test_bad_usage_and_bad_lines_are_refused(self):
        for options, cause in (
            (("--solver", "a=true {cnf} {prof}"), "unknown placeholder {prof}"),
            (("--solver", "a=true {opb} {proof}"), "the checker reads {cnf}"),
            (("--solver", "a=true {cnf}", "--proof-checker", "true"), "needs a solver"),
            (("--solver", "a=true {cnf} {proof}", "--proof-checker", "true {proof}"), "one input and {proof}"),
            (("--solver", "a=true {cnf} {proof}", "--proof-checker", ""), "--proof-checker"),
            (("--fail-on", "crashed,crash"), "expected crashed"),
            (("--export", "x", "--format", "cnf.bz2"), "expected game"),
        ):
            with self.subTest(options):
                self.assertIn(cause, self.hardtris("bench", "f.suite", *options, code=2).stderr)
        for line, cause in (("won.game optimum=1 by=me", "none for this goal"), ("one.game optimum=3", "lacks the setting by="),
                            ("one.game optimum=3 status=unsat by=me", "agrees with the game's status")):
            self.suite(f"game g file path={line}")
            self.assertIn(cause, self.hardtris("bench", "own.suite", "--list", code=2).stderr)

    def test_doubles_are_noted_in_old_manifests_and_refused_in_new_ones(self):
        self.assertIn("open-a is the same game as yes", self.hardtris("bench", "own.suite", "--list").stderr)
        self.write("own.suite", (self.folder / "own.suite").read_text().replace("suite 1", "suite 2"))
        self.assertIn("own.suite:4:6: 'open-a' is the same game as 'yes'", self.hardtris("bench", "own.suite", "--list", code=2).stderr)


class ReleasedTest(BenchTest):
    def test_version_2(self):
        shutil.copytree(ROOT / "tests" / "released" / "2" / "bench", self.folder, dirs_exist_ok=True)
        self.assertEqual([(game["hash"], game.get("optimum")) for game in self.report("bench", "own.suite", "--list")["games"]],
                         [(record["hash"], record.get("optimum")) for record in self.records("results.jsonl")[::2]])
        self.assertEqual(outcomes(self.report("bench", "--collect", "results.jsonl")),
                         {("cadical", "no"): "right", ("clasp", "no"): "unconfirmed-no", ("cadical", "best"): "right", ("clasp", "best"): "right"})


class GateTest(BenchTest):
    def test_a_solver_that_always_crashes_can_fail_a_build(self):
        run = ("bench", "own.suite", *fake("fails"), "--results", "r.jsonl")
        self.assertIn("WARNING: fails solved nothing (4 crashed)", self.hardtris(*run).stdout)
        self.assertIsNone(self.report(*run)["solvers"][0]["rank"])
        self.assertEqual(self.report(*run, "--require", 1, code=1)["failures"], ["fails solved 0 of 4 games, and must solve at least 1"])
        self.assertEqual(self.hardtris(*run, "--fail-on", "unknown,crashed", "--junit", "-", code=1).stdout.count('<failure message="crashed'), 4)
        self.hardtris(*run, "--fail-on", "timed-out", "--require", 0)
        self.assertIn("nothing was solved in the baseline", self.hardtris(*run[:-2], "--baseline", "r.jsonl", code=2).stderr)

    def test_just_enough_is_enough(self):
        self.store("r.jsonl", {}, {"game": "h"}, {"game": "i", "outcome": "timed-out", "answer": "unknown"})
        for least, code in ((2, 0), (3, 1)):
            self.hardtris("bench", "--collect", "r.jsonl", "--require", least, "--fail-on", "crashed", code=code)

    def test_the_page_says_why_a_run_crashed(self):
        self.store("base.jsonl", {"solver": "s", "game": "yes", "hash": self.report("bench", "own.suite", "--list")["games"][0]["hash"]})
        solver = "s=sh -c 'seq 5000 >&2; echo \"bad <index>\" >&2; printf \"at the\\r\\nend\" >&2; kill -SEGV $$' {game}"
        for _ in ("run", "resumed"):
            self.hardtris("bench", "own.suite", "--filter", "yes", "--solver", solver, "--results", "r.jsonl", "--baseline", "base.jsonl", "--html", "a.html", code=1)
            text = re.sub("<[^>]*>", "", (self.folder / "a.html").read_text())
            self.assertRegex(text, r"signal 11 .*(\d+\n){100,250}bad &#60;index&#62;\nat the\nend")
