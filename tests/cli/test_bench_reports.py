"""Scores, baselines and the formats of reports, from stored results."""

import csv
import io
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

from bench_harness import BenchTest, outcomes

TIMED_OUT = {"outcome": "timed-out", "answer": "unknown", "wall_seconds": 10.0}
AWKWARD = "=<b>&\"|*é',x"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes |= dict(attrs).keys()

    def handle_data(self, data):
        self.texts.append(data)


class ReportTest(BenchTest):
    def test_the_table_ranks_by_par2(self):
        self.store("r.jsonl", {"solver": "slow", "wall_seconds": 8}, {"solver": "slow", "game": "h", "wall_seconds": 9},
                   {"solver": "hasty", "wall_seconds": 0.5}, {"solver": "hasty", "game": "h"} | TIMED_OUT,
                   {"solver": "liar", "wall_seconds": 0.1}, {"solver": "liar", "game": "h", "outcome": "wrong", "detail": "a lie"})
        self.assertEqual(self.hardtris("bench", "--collect", "r.jsonl", code=1).stdout, """\
2 games, with 10 s and 1 GiB for each run
rank  solver  solved   PAR-2  CPU s  peak MiB  right  wrong  timed-out
   1  slow         2   8.500   0.00         1      2      0          0
   2  hasty        1  10.250   0.00         1      1      0          1
   -  liar         1       -   0.00         1      1      1          0
FAILED: liar is wrong on h: a lie
""")

    def test_every_format_keeps_text_as_text(self):
        self.store("r.jsonl", {"solver": AWKWARD, "game": AWKWARD, "command": AWKWARD}, {"game": AWKWARD} | TIMED_OUT,
                   {"solver": "liar", "game": AWKWARD, "outcome": "wrong", "detail": AWKWARD})
        self.hardtris("bench", "--collect", "r.jsonl", "--junit", "a.xml", "--markdown", "a.md", "--html", "a.html", code=1)
        rows = list(csv.DictReader(io.StringIO(self.hardtris("bench", "--collect", "r.jsonl", "--csv", "-", code=1).stdout)))
        self.assertEqual([(row["solver"], row["outcome"]) for row in rows], [("'" + AWKWARD, "right"), ("s", "timed-out"), ("liar", "wrong")])
        junit = ElementTree.parse(self.folder / "a.xml")
        self.assertEqual([(suite.get("name"), suite.get("failures"), suite.get("skipped")) for suite in junit.iter("testsuite")],
                         [(AWKWARD, "0", "0"), ("s", "0", "1"), ("liar", "1", "0"), ("hardtris bench", "1", "0")])
        self.assertEqual(junit.find(".//failure").get("message"), "wrong: " + AWKWARD)
        self.assertIn("| 1 | =\\<b\\>\\&\"\\|\\*é',x | 1 | 1.000 |", (self.folder / "a.md").read_text(encoding="utf-8"))
        page = Page((self.folder / "a.html").read_text(encoding="utf-8"))
        self.assertIn(AWKWARD, page.texts)
        self.assertEqual([page.tags.count(tag) for tag in ("svg", "polyline", "circle", "b", "script")], [1, 1, 1, 3, 0])
        self.assertFalse(page.attributes & {"src", "href"})

    def test_merging_says_what_differs(self):
        self.store("a.jsonl", {})
        for change, note in (({"machine": "n"}, "the machine: 'm' and 'n'"), ({"time_limit": 5}, "the time limit: 10 s and 5 s"),
                             ({"memory_limit": 1 << 20}, "the memory limit: 1 GiB and 1 MiB"), ({"command": "t"}, "the command for s: 's {game}' and 't'")):
            self.store("b.jsonl", {"game": "h"} | change)
            self.assertEqual(self.report("bench", "--collect", "a.jsonl", "b.jsonl")["notes"], ["the merged results differ in " + note])
        self.store("b.jsonl", {"solver": "t", "hash": "2"})
        self.assertIn("b.jsonl:1:1: the results differ in the hash for g", self.hardtris("bench", "--collect", "a.jsonl", "b.jsonl", code=2).stderr)

    def test_a_repeated_run_counts_once_and_hides_no_wrong_answer(self):
        self.store("a.jsonl", {})
        self.store("b.jsonl", {"outcome": "wrong"})
        self.assertEqual(self.report("bench", "--collect", "a.jsonl", "a.jsonl")["solvers"][0]["solved"], 1)
        for files in (("a.jsonl", "b.jsonl"), ("b.jsonl", "a.jsonl")):
            self.assertEqual(outcomes(self.report("bench", "--collect", *files, code=1)), {("s", "g"): "wrong"})

    def test_a_no_that_the_same_solver_refuted_is_wrong(self):
        self.store("won.jsonl", {"status": "unknown"})
        self.store("no.jsonl", {"status": "unknown", "outcome": "unconfirmed-no", "answer": "unsat"})
        for files in (("won.jsonl", "no.jsonl"), ("no.jsonl", "won.jsonl"), ("no.jsonl", "--baseline", "won.jsonl")):
            self.assertEqual(outcomes(self.report("bench", "--collect", *files, code=1)), {("s", "g"): "wrong"})

    def test_results_are_read_as_people_save_them(self):
        text = self.store("r.jsonl", {}, {"game": "h"}).read_text()
        expected = self.report("bench", "--collect", "r.jsonl")
        for saved in (text.replace("\n", "\r\n\r\n").encode("utf-8-sig"), text.encode("utf-16"), text.strip().encode()):
            self.write("r.jsonl", saved)
            self.assertEqual(self.report("bench", "--collect", "r.jsonl"), expected)

    def test_a_bad_line_is_named(self):
        for change, cause in (({"hardtris_result": 2}, "newer hardtris"), ({"outcome": "fine"}, "'fine'"), ({"wall_seconds": -1}, "-1"),
                              ({"game": 7}, "whole result"), ({"solver": "a\nb"}, "control character")):
            self.store("r.jsonl", {"game": "h"}, change)
            self.assertRegex(self.hardtris("bench", "--collect", "r.jsonl", code=2).stderr, f"^r.jsonl:2:1: .*{cause}")


class BaselineTest(BenchTest):
    def compare(self, before, now, *options, code):
        self.store("old.jsonl", *before)
        self.store("new.jsonl", *now)
        return self.hardtris("bench", "--collect", "new.jsonl", "--baseline", "old.jsonl", *options, code=code).stdout

    def test_what_fails_a_build_and_what_is_noise(self):
        out_of_memory = {"outcome": "out-of-memory", "answer": "unknown"}
        for before, now, code, said in (
            ({}, {"wall_seconds": 2.4}, 0, ""),
            ({}, {"wall_seconds": 2.6}, 1, "slower on g: 2.60 s, from 1.00 s"),
            ({"wall_seconds": 0.001}, {"wall_seconds": 0.3}, 0, ""),
            ({}, TIMED_OUT, 1, "has lost g (timed-out)"),
            ({"wall_seconds": 5}, TIMED_OUT, 0, "near the limit"),
            ({"wall_seconds": 9}, TIMED_OUT | {"outcome": "unknown"}, 0, "near the limit"),
            ({"wall_seconds": 9}, TIMED_OUT | {"outcome": "unknown", "wall_seconds": 0.1}, 1, "has lost g (unknown)"),
            ({"wall_seconds": 9}, TIMED_OUT | {"outcome": "crashed"}, 1, "has lost g (crashed)"),
            ({}, out_of_memory, 1, "has lost g (out-of-memory)"),
            ({"peak_bytes": 900 << 20}, out_of_memory, 0, "near the limit"),
            ({}, {"machine": "n"}, 0, "the baseline and these results differ in the machine"),
            ({}, {"command": "t"}, 0, "differ in the command"),
            ({}, {"time_limit": 20}, 0, "differ in the time limit"),
            ({}, {"hash": "2"}, 1, "differ in the hash for g"),
            ({}, {"solver": "renamed"}, 1, "nothing was compared"),
        ):
            with self.subTest(before=before, now=now):
                self.assertIn(said, self.compare([before], [now], code=code))

    def test_a_game_that_the_baseline_did_not_solve_can_only_be_wrong(self):
        before = [TIMED_OUT, {"solver": "other"}]
        self.assertIn("WARNING: in the baseline s solved none", self.compare(before, [{"wall_seconds": 9}], code=0))
        self.assertIn("is wrong", self.compare(before, [{"outcome": "wrong"}], code=1))

    def test_the_threshold_can_be_set(self):
        self.compare([{}], [{"wall_seconds": 1.3}], "--slowdown", 1.2, "--noise", 0, code=1)
        self.compare([{}], [{"wall_seconds": 4}], "--noise", 3, code=0)

    def test_many_small_slowdowns_add_up(self):
        before, now = ([{"game": f"g{i}", "wall_seconds": seconds} for i in range(20)] for seconds in (0.01, 0.3))
        self.assertIn("slower in total: 6.00 s, from 0.20 s", self.compare(before, now, code=1))

    def test_a_real_run_is_compared(self):
        def run(script, *options, code):
            self.write("mine", f'#!/bin/sh\n{script}\nexec "$HARDTRIS" solve "$1"\n').chmod(0o755)
            return self.hardtris("bench", "own.suite", "--solver", "mine=./mine {game}", *options, code=code).stdout

        run("", "--results", "old.jsonl", code=0)
        self.assertNotIn("note", run("true", "--baseline", "old.jsonl", "--noise", 60, code=0))
        self.assertIn("has lost", run("exit 1", "--baseline", "old.jsonl", code=1))


class WhyTest(BenchTest):
    """The report says what changed, and why it failed."""

    def page(self, *options, code):
        self.hardtris("bench", *options, "--html", "a.html", code=code)
        return (self.folder / "a.html").read_text(encoding="utf-8")

    def section(self, page, heading):
        return [text.strip() for text in Page(page.split(f"<h2>{heading}</h2>")[1].split("<h2>")[0]).texts if text.strip()]

    def test_every_format_has_the_old_time_and_the_ratio(self):
        self.store("old.jsonl", {}, {"game": "h"}, {"game": "i", "wall_seconds": 8}, {"game": "j"})
        self.store("new.jsonl", {"wall_seconds": 3}, {"game": "h"} | TIMED_OUT, {"game": "i", "wall_seconds": 2}, {"game": "j", "wall_seconds": 1.1})
        options = ("--collect", "new.jsonl", "--baseline", "old.jsonl")
        page = self.page(*options, "--markdown", "a.md", "--csv", "a.csv", code=1)
        self.assertEqual(self.section(page, "What changed")[4:-1], ["g", "s", "3.000 s", "1.000 s", "3.00", "h", "s", "timed-out", "1.000 s", "-",
                                                                   "i", "s", "2.000 s", "8.000 s", "0.25"])
        self.assertIn("was 1.000 s, ×1.10", self.section(page, "Games"))
        self.assertIn("| g | s | 3.000 s | 1.000 s | 3.00 |", (self.folder / "a.md").read_text())
        self.assertEqual([(row["baseline_seconds"], row["ratio"]) for row in csv.DictReader((self.folder / "a.csv").read_text().splitlines())][:2],
                         [("1.000000", "3.00"), ("1.000000", "")])
        self.assertEqual([(run["baseline_seconds"], run.get("ratio")) for run in self.report("bench", *options, code=1)["runs"]][:3], [(1, 3), (1, None), (8, 0.25)])
        self.assertRegex(self.hardtris("bench", *options, code=1).stdout, r" 4 +10.00 +6.10 +0.61 ")

    def test_it_says_whether_the_gate_passed(self):
        self.store("r.jsonl", {}, {"game": "h"} | TIMED_OUT)
        self.assertIn("passed: each solver solves at least 1 game\n", self.hardtris("bench", "--collect", "r.jsonl", "--require", 1).stdout)
        self.assertIn("The gate passed", self.page("--collect", "r.jsonl", code=0))
        said = self.section(self.page("--collect", "r.jsonl", "--require", 1, "--fail-on", "timed-out", code=1), "The gate failed")
        self.assertEqual(said[2:6], ["Met:", "each solver solves at least 1 game.", "Not met:", "no run has the outcome timed-out."])
        self.store("r.jsonl", {}, {"game": "h", "outcome": "missing"})
        self.assertIn("did not pass: runs are missing", self.page("--collect", "r.jsonl", code=3))

    def test_equal_causes_are_grouped_and_time_outs_are_among_them(self):
        crash = {"outcome": "crashed", "answer": "unknown"}
        self.store("r.jsonl", *({"game": name, "detail": f"bad /tmp/hardtris-{name * 6}/input.cnf"} | crash for name in "abc"),
                   {"game": "d", "detail": "signal 11"} | crash, *({"game": name} | TIMED_OUT for name in "ef"))
        self.assertEqual(self.section(self.page("--collect", "r.jsonl", "--fail-on", "timed-out", code=1), "Why runs failed"), [
            "s: timed-out on 2 games", "e, f", "it reached the time limit of 10 s",
            "s: crashed on 3 games", "a, b, c", "bad /tmp/hardtris-aaaaaa/input.cnf", "s: crashed on 1 game", "d", "signal 11"])

    def test_a_reason_on_standard_output_is_kept_without_its_escape_codes(self):
        self.write("mine.sh", r"printf '\033]0;title\007\033[1;31mlicence\033(B\033[m expired\n\033[0m'; echo warming up >&2; exit 2")
        for _ in ("run", "resumed"):
            page = self.page("own.suite", "--solver", "s=sh mine.sh {game}", "--results", "r.jsonl", code=0)
            self.assertEqual(self.section(page, "Why runs failed").count("licence expired"), 1)

    def test_the_bad_column_comes_first(self):
        self.store("r.jsonl", {"solver": "fast"}, {"solver": "slow"} | TIMED_OUT, {"solver": "liar", "outcome": "wrong"})
        page = self.page("--collect", "r.jsonl", code=1)
        self.assertEqual(self.section(page, "Solvers")[:3], ["solver", "wrong", "timed-out"])
        self.assertEqual(self.section(page, "Games")[1:5], ["game", "liar", "slow", "fast"])

    def test_text_has_a_contrast_of_4_5(self):
        def luminance(colour):
            parts = [int(digits * (2 // len(digits)), 16) / 255 for digits in re.findall("." * (len(colour) // 3), colour)]
            return sum(weight * (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4) for weight, part in zip((0.2126, 0.7152, 0.0722), parts))

        self.store("r.jsonl", {})
        page = self.page("--collect", "r.jsonl", code=0)
        self.assertNotRegex(page, r"[ {]color: (?!var)")
        schemes = [dict(re.findall(r"--([\w-]+): #(\w+)", block)) for block in re.findall(r":root \{.*?\}", page)]
        self.assertEqual(len(schemes), 2)
        for scheme in schemes:
            for text in ("ink", "faint", "bad", "warn", "good"):
                for ground in ("paper", "panel", "bad-paper"):
                    dark, light = sorted(luminance(scheme[name]) + 0.05 for name in (text, ground))
                    self.assertGreaterEqual(light / dark, 4.5, (text, ground))
