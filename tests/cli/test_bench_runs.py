"""Running solvers, honest and not."""

import json
import os
import shutil
import signal
import subprocess
import unittest

from bench_harness import FAKE, WON, BenchTest, fake, outcomes, wait_until
from harness import HARDTRIS

OUTSIDE_SOLVERS = {
    "picosat": "picosat {cnf}",
    "cadical": "cadical {cnf}",
    "minisat": "minisat {cnf} {out}",
    "glpsol": "glpsol --lp {lp} -w {out}",
    "cbc": "cbc {lp} solve solution {out}",
}
HONEST = {"yes": "right", "no": "right", "open-a": "right", "open-b": "unconfirmed-no"}


class GradingTest(BenchTest):
    def one_run(self, solver, *options, game="yes", code=0):
        (self.folder / "r.jsonl").unlink(missing_ok=True)
        self.hardtris("bench", "own.suite", "--filter", game, *solver, "--results", "r.jsonl", *options, code=code)
        (record,) = self.records()
        return record

    def test_each_behaviour_gets_its_outcome(self):
        for behaviour, outcome, detail, code in (
            ("says-no", "wrong", "can be won", 1),
            ("says-yes", "wrong", "goal-not-met", 1),
            ("says-yes-bare", "wrong", "holds no answer", 1),
            ("says-both", "wrong", "both yes and no", 1),
            ("lies-and-crashes", "wrong", "", 1),
            ("says-unknown", "unknown", "gave up", 0),
            ("says-nothing", "unknown", "no answer", 0),
            ("complains", "crashed", "exit code 0 and no answer: parse error", 0),
            ("fails", "crashed", "exit code 2 and no answer: no such option", 0),
            ("crashes", "crashed", "signal 11", 0),
            ("kills-its-group", "crashed", "signal 9", 0),
            ("aborts-for-memory", "out-of-memory", "lacked memory", 0),
            ("prints-bytes", "right", "", 0),
        ):
            with self.subTest(behaviour):
                record = self.one_run(fake(behaviour), code=code)
                self.assertEqual(record["outcome"], outcome)
                self.assertIn(detail, record["detail"])

    def test_a_false_model_of_a_formula_is_wrong(self):
        for printed in ("s SATISFIABLE\\nv 1 2 3 0\\n", "s SATISFIABLE\\n", "s SATISFIABLE\\nv x\\n"):
            with self.subTest(printed):
                self.assertEqual(self.one_run(("--solver", f"liar=printf '{printed}c %s' {{cnf}}"), code=1)["outcome"], "wrong")

    def test_a_solver_that_cannot_start_fails_the_build(self):
        self.write("not-executable", "")
        for command in ("./absent {game}", "./not-executable {game}", "env ./absent {game}"):
            with self.subTest(command):
                self.assertEqual(self.one_run(("--solver", f"s={command}"), code=1)["outcome"], "could-not-start")

    def test_a_no_is_checked_against_the_status_and_the_other_solvers(self):
        alone = self.report("bench", "own.suite", *fake("says-no"), "--filter", "open")
        self.assertEqual(set(outcomes(alone).values()), {"unconfirmed-no"})
        report = self.report("bench", "own.suite", *fake("says-no"), "--solver", "search", "--jobs", 3, code=1)
        self.assertEqual(outcomes(report), {("search", game): outcome for game, outcome in HONEST.items()} |
                         {("says-no", game): outcome for game, outcome in (HONEST | {"yes": "wrong", "open-a": "wrong"}).items()})
        self.assertEqual([(row["solver"], row["rank"]) for row in report["solvers"]], [("search", 1), ("says-no", None)])
        self.assertIn("says-no is wrong on open-a: it answered no, but search won the game", report["failures"])

    def test_a_verified_play_outweighs_a_false_status(self):
        self.suite("game g file path=won.game status=unsat by=guess")
        report = self.report("bench", "own.suite", "--solver", "search", *fake("says-no"), code=1)
        self.assertEqual(outcomes(report), {("search", "g"): "right", ("says-no", "g"): "wrong"})
        self.assertIn("the suite is wrong", report["failures"][0])

    def test_a_hanging_solver_is_ended_with_all_its_processes(self):
        for behaviour in ("hangs", "stops-itself"):
            record = self.one_run(fake(behaviour), "--time-limit", 1)
            self.assertEqual((record["outcome"], record["time_limit"]), ("timed-out", 1))
            self.assertGreaterEqual(record["wall_seconds"], 1)
            self.assertEqual(self.survivors(), [])

    def test_processes_left_behind_neither_delay_nor_survive_the_run(self):
        self.assertEqual(self.one_run(fake("forks"))["outcome"], "right")
        self.assertEqual(self.survivors(), [])

    def test_a_flood_is_cut_to_the_cap(self):
        for behaviour, stream in (("floods", "stdout"), ("floods-one-line", "stderr")):
            record = self.one_run(fake(behaviour), "--time-limit", 0.5, "--keep-output", "1K")
            self.assertEqual(record["outcome"], "timed-out")
            self.assertIn("bytes left out", record[stream])
            self.assertLess(len(record[stream]), 1100)
        record = self.one_run(fake("floods-then-answers"))
        self.assertEqual(record["outcome"], "right")
        self.assertIn("s SATISFIABLE", record["stdout"])

    def test_the_answer_file(self):
        for behaviour, outcome in (("answers-in-a-file", "right"), ("answers-in-a-pipe", "unknown"), ("floods-a-file", "crashed")):
            with self.subTest(behaviour):
                self.assertEqual(self.one_run(fake(behaviour, "{game} {out}"), "--memory-limit", "100M")["outcome"], outcome)
        self.certificate("O:<! O:>!")
        self.assertEqual(self.one_run(("--solver", "s=sh -c 'cp a.cert \"$2\"' sh {game} {out}"))["outcome"], "right")

    def test_memory_counts_every_process(self):
        for behaviour in ("eats-memory", "eats-memory-in-parts"):
            record = self.one_run(fake(behaviour), "--memory-limit", "120M")
            self.assertEqual((record["outcome"], record["memory_limit"]), ("out-of-memory", 120 << 20))
            self.assertGreater(record["peak_bytes"], 120 << 20)

    def test_cpu_time_counts_every_process(self):
        self.assertGreaterEqual(self.one_run(fake("burns-in-a-child"))["cpu_seconds"], 0.19)

    def test_the_solver_sees_no_status_and_no_shell_reads_its_command(self):
        self.game("meta status sat\n" + WON, "won.game")
        self.suite('game "sat;$(touch`x`)" file path=won.game')
        scratch = self.folder / "a b;touch x"
        scratch.mkdir()
        self.hardtris("bench", "own.suite", *fake("copies-its-input", "{game} $(touch) '*' {seconds}s {megabytes} ${other} {}"),
                      "--time-limit", 29.5, "--memory-limit", "1G", env=os.environ | {"TMPDIR": str(scratch)})
        self.assertNotIn("meta", (self.folder / "seen").read_text())
        self.assertRegex((self.folder / "arguments").read_text(), r"^/tmp/hardtris-\w+/input.game \$\(touch\) \* 30s 1024 \$\{other\} \{\}$")
        self.assertFalse(os.path.exists((self.folder / "arguments").read_text().split("/input")[0]))

    def test_ready_solvers_are_this_program_and_the_suites_are_in_it(self):
        self.write("hardtris", "#!/bin/sh\necho s UNSATISFIABLE\n").chmod(0o755)
        shutil.copy(HARDTRIS, self.folder / "moved")
        done = subprocess.run(["./moved", "bench", "smoke", "--filter", "raw-2"], cwd=self.folder, capture_output=True,
                              text=True, env=os.environ | {"PATH": str(self.folder)}, check=True)
        self.assertEqual(done.stderr.count(": right,"), 3)

    def test_outside_solvers(self):
        for name, command in OUTSIDE_SOLVERS.items():
            with self.subTest(name):
                if not shutil.which(name):
                    self.skipTest(f"{name} is not installed")
                report = self.report("bench", "own.suite", "--solver", f"{name}={command}")
                self.assertEqual(outcomes(report), {(name, game): outcome for game, outcome in HONEST.items()})

    @unittest.skipUnless(all(map(shutil.which, ("picosat", "cadical", "glpsol"))), "needs the outside solvers")
    def test_exit_code_0_from_an_outside_solver_is_no_answer(self):
        for command, outcome in (("picosat {game}", "crashed"), ("picosat -l 0 {cnf}", "unknown"), ("cadical -d 0 {cnf}", "unknown"),
                                 ("glpsol --lp {lp} --tmlim 0 -w {out}", "unknown")):
            with self.subTest(command):
                report = self.report("bench", "ci", "--filter", "perfect-12", "--solver", f"s={command}", "--time-limit", 100)
                self.assertEqual(report["runs"][0]["outcome"], outcome)

    def test_bad_usage_is_refused_before_any_run(self):
        self.write("a", "")
        for options, cause in (
            (("--solver", "cadical"), "NAME=COMMAND"),
            (("--solver", "a=true"), "names no input"),
            (("--solver", "a=true {game} {cnf}"), "several inputs"),
            (("--solver", "a=true {game} > x"), "no shell"),
            (("--solver", "a=true '{game}"), "closing '"),
            (("--solver", "sat", "--solver", "sat"), "two solvers"),
            (("--filter", "absent"), "no game matches"),
            (("--time-limit", "0"), "--time-limit"),
            (("--list", "--jobs", "2"), "does not go with --list"),
            (("--results", "a", "--baseline", "a"), "would replace"),
            (("--csv", "own.suite"), "would replace"),
            (("--baseline", "absent"), "cannot open"),
        ):
            with self.subTest(options):
                self.assertIn(cause, self.hardtris("bench", "own.suite", *options, code=2).stderr)
        self.assertNotIn("[1/", self.hardtris("bench", "own.suite", "--html", "absent/a.html", code=3).stderr)


class ResumeTest(BenchTest):
    COUNTED = ("bench", "smoke", *fake("counts"), "--results", "r.jsonl")

    def stop_halfway(self, number):
        self.write("hold", "")
        with subprocess.Popen([HARDTRIS, *self.COUNTED], cwd=self.folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL, start_new_session=True) as process:
            try:
                wait_until(lambda: (self.folder / "pids").exists() and (self.folder / "pids").read_text())
                self.assertIn("another run is writing", self.hardtris(*self.COUNTED, code=2).stderr)
            finally:
                os.killpg(process.pid, number)
        wait_until(lambda: not self.survivors())
        (self.folder / "hold").unlink()
        return process.returncode

    def check_resumes(self):
        before = self.records()
        self.assertEqual(len(before), 6)
        with open(self.folder / "r.jsonl", "a", encoding="ascii") as results:
            results.write('{"hardtris_result": 1, "game": "cut sh')
        resumed = self.report(*self.COUNTED)
        self.assertEqual(self.records()[:6], before)
        self.assertEqual(len(self.records()), len(resumed["runs"]))
        # Only the run that was cut off is made twice.
        self.assertEqual(len((self.folder / "runs").read_text().split()), len(resumed["runs"]) + 1)
        whole = self.report(*self.COUNTED[:-2])
        self.assertEqual(outcomes(resumed), outcomes(whole))
        self.assertEqual(resumed["solvers"][0]["outcomes"], whole["solvers"][0]["outcomes"])
        self.assertEqual(self.hardtris(*self.COUNTED).stdout, self.hardtris("bench", "--collect", "r.jsonl").stdout)

    def test_a_killed_run_resumes_to_the_same_table(self):
        self.assertEqual(self.stop_halfway(signal.SIGKILL), -signal.SIGKILL)
        self.check_resumes()

    def test_an_interrupted_run_resumes_to_the_same_table(self):
        self.assertEqual(self.stop_halfway(signal.SIGINT), 3)
        self.check_resumes()

    def test_other_conditions_are_refused_and_another_machine_is_noted(self):
        shutil.copy(FAKE, self.folder / "mine")
        same = ("bench", "own.suite", "--results", "r.jsonl", "--solver", "s=./mine counts {game}")
        self.hardtris(*same)
        stored = (self.folder / "r.jsonl").read_text()
        for arguments, cause in (((*same, "--time-limit", 9), "time limit: 9 s and 60 s"), ((*same, "--memory-limit", "1G"), "memory limit"),
                                 ((*same[:-1], "s=./mine says-no {game}"), "the command for s")):
            self.assertIn(cause, self.hardtris(*arguments, code=2).stderr)
        self.write("r.jsonl", stored.replace('"machine": "', '"machine": "old '))
        self.assertIn("differ in the machine", self.hardtris(*same).stdout)
        self.write("mine", FAKE.read_text() + "\n")
        self.assertIn("the program's hash for s", self.hardtris(*same, code=2).stderr)
        self.game("size 4 7\nboard\npieces\nOO", "won.game")
        self.assertIn("the hash for yes", self.hardtris(*same, code=2).stderr)
        self.assertEqual(len(self.records()), 4)

    def test_a_change_to_any_file_of_the_command_is_refused(self):
        scripts = {"mine.sh": '"$HARDTRIS" solve "$1"; echo $$ >>log\n', "settings": "", "check.sh": ""}
        for command, changed, *more in (("sh mine.sh {game} log", "mine.sh"), ("env A=1 sh mine.sh {game} --with=settings", "settings"),
                                        ("sh -c 'sh ./mine.sh \"$1\" 2>>log' sh {game}", "mine.sh"),
                                        ("sh mine.sh {game} {proof}", "check.sh", "--proof-checker", "sh check.sh")):
            with self.subTest(command):
                for name, text in (scripts | {"r.jsonl": ""}).items():
                    self.write(name, text)
                run = ("bench", "own.suite", "--filter", "yes", "--filter", "open-a", "--results", "r.jsonl", "--solver", f"s={command}", *more)
                self.hardtris(*run)
                self.write("log", "which the solver writes, and so may change")
                self.assertIn("already holds 2", self.hardtris(*run).stderr)
                self.write(changed, scripts[changed] + "true\n")
                self.assertRegex(self.hardtris(*run, code=2).stderr, f"cannot resume: .*{changed}, which s uses")

    def test_an_engine_s_name_is_no_file(self):
        for _ in ("run", "resumed"):
            self.hardtris("bench", "own.suite", "--solver", "search", "--results", "search")

    def test_results_without_the_hashes_of_scripts_resume_with_a_note(self):
        run = ("bench", "own.suite", "--filter", "yes", "--results", "r.jsonl", "--solver", f"s=bash {FAKE} counts {{game}}")
        self.hardtris(*run)
        self.write("r.jsonl", json.dumps({key: value for key, value in self.records()[0].items() if key != "file_hashes"}))
        self.assertIn("a change to another of its files would not show", self.hardtris(*run).stdout)

    def test_a_run_that_could_not_start_is_made_again(self):
        arguments = ("bench", "own.suite", "--results", "r.jsonl", "--solver", "s=./mine counts {game}")
        self.hardtris(*arguments, code=1)
        shutil.copy(FAKE, self.folder / "mine")
        self.assertEqual(self.report(*arguments)["solvers"][0]["solved"], 4)
        self.assertTrue(self.report("bench", "--collect", "r.jsonl")["passed"])

    def test_another_kind_of_file_is_left_alone(self):
        for content in ("notes", "a,b\n1,2\n", '{"a": 1}'):
            self.write("r.jsonl", content)
            self.assertIn("r.jsonl:1:", self.hardtris("bench", "own.suite", "--results", "r.jsonl", code=2).stderr)
            self.assertEqual((self.folder / "r.jsonl").read_text(), content)

    def test_a_full_disk_stops_the_run(self):
        self.assertIn("No space left", self.hardtris("bench", "own.suite", "--results", "/dev/full", code=3).stderr)


class KeepingTest(BenchTest):
    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def refused(self, *arguments):
        before = self.files()
        said = self.hardtris("bench", *arguments, code=2).stderr
        self.assertEqual(self.files(), before)
        return said

    def test_collecting_adds_to_a_results_file(self):
        old = self.store("c.jsonl", {"game": "old"}, {"game": "both"}).read_text()
        self.store("b.jsonl", {"game": "new"}, {"game": "both", "wall_seconds": 2})
        for operands in (["b.jsonl"], ["b.jsonl"], ["b.jsonl", "c.jsonl"]):
            self.assertIn("made twice", self.hardtris("bench", "--collect", *operands, "--results", "c.jsonl").stdout)
            self.assertTrue((self.folder / "c.jsonl").read_text().startswith(old))
            self.assertEqual([record["game"] for record in self.records("c.jsonl")], ["old", "both", "new"])
        self.store("b.jsonl", {"game": "both", "outcome": "wrong"})
        self.hardtris("bench", "--collect", "b.jsonl", "--results", "c.jsonl", code=1)
        self.assertEqual(outcomes(self.report("bench", "--collect", "c.jsonl", code=1))["s", "both"], "wrong")
        self.store("b.jsonl", {"game": "newer"}, {"game": "old", "hash": "2"})
        self.assertIn("c.jsonl: cannot add to it", self.refused("--collect", "b.jsonl", "--results", "c.jsonl"))
        self.assertIn("won.game:1:", self.refused("--collect", "b.jsonl", "--results", "won.game"))

    def test_an_export_replaces_no_other(self):
        for form in ("wcnf.gz", "wcnf.gz", "lp"):
            self.hardtris("bench", "formulas", "--filter", "sz-203", "--export", "out", "--format", form)
        self.assertIn("out/sz-203.wcnf.gz", self.refused("formulas", "--filter", "sz-203", "--export", "out", "--format", "wcnf22.gz"))
        self.assertIn("out/index.tsv", self.refused("own.suite", "--export", "out"))
        self.game("meta note mine\n" + WON, "won.game")
        self.assertIn("won.game", self.refused("won.game", "--export", "."))

    def test_no_output_replaces_what_a_suite_or_a_solver_needs(self):
        self.write("mine.sh", "echo s UNKNOWN")
        self.write("jobs.txt", "my own")
        for options in (("--csv", "won.game"), ("--html", "lost.game"), ("-o", "won.game"), ("--list", "-o", "won.game"), ("--plan", "."),
                        ("--solver", "s=sh mine.sh {game}", "--junit", "mine.sh")):
            with self.subTest(options):
                self.assertIn("would replace", self.refused("own.suite", *options))


class PlanTest(BenchTest):
    def test_jobs_are_independent_and_the_missing_ones_are_named(self):
        self.hardtris("bench", "own.suite", "--solver", "search", *fake("answers-in-a-file", "{game} {out}"), "--plan", "it's a plan")
        plan = self.folder / "it's a plan"
        (self.folder / "own.suite").unlink()
        jobs = (plan / "jobs.txt").read_text().splitlines()
        self.assertEqual(len(jobs), 8)
        for job in jobs[:0:-1]:
            subprocess.run(["sh", "-c", job], cwd="/", capture_output=True, check=True)
        self.assertEqual(self.report("bench", "--collect", plan, code=3)["missing"], ["search on yes"])
        subprocess.run(["sh", plan / "slurm.sh"], env=os.environ | {"SLURM_ARRAY_TASK_ID": "1"}, check=True)
        report = self.report("bench", "--collect", plan, "--results", "r.jsonl")
        self.assertEqual(outcomes(report), {(solver, game): HONEST[game] for solver in ("search", "answers-in-a-file") for game in HONEST})
        self.assertEqual(report["notes"], [])
        self.assertEqual(self.report("bench", "--collect", "r.jsonl"), report)
        self.assertIn("already holds", self.hardtris("bench", "smoke", "--plan", plan, code=2).stderr)

    @unittest.skipUnless(shutil.which("parallel"), "needs GNU parallel")
    def test_a_split_game_goes_through_gnu_parallel_and_combines(self):
        self.hardtris("bench", "smoke", "--export", ".")
        for game, code in (("few-1", 10), ("random-2", 20)):
            self.hardtris("solve", f"{game}.game", "--split", 3, "--parts", game)
            self.hardtris("bench", game, "--filter", "part-", "--solver", "search", "--plan", f"{game}-plan")
            subprocess.run(["parallel", "-j2", "-a", self.folder / f"{game}-plan" / "jobs.txt"], capture_output=True, check=True)
            self.hardtris("bench", "--collect", f"{game}-plan", "--answers", game)
            self.hardtris("combine", game, code=code)
