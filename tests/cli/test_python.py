import doctest
import gzip
import json
import os
import pickle
import random
import re
import signal
import subprocess
import sys
import threading
import time
import unittest
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness import CASES, HARDTRIS, ROOT, SANITIZED, CommandTest, table

PACKAGES = str(Path(HARDTRIS).parent / "src" / "python")
if not SANITIZED:
    sys.path.insert(0, PACKAGES)
    import hardtris
    from hardtris import Game, Play, _library

ENDLESS = "hardtris.Game(10, 40, 'IOLJSZTIOLJSZT', goal='survive', rotation='srs')"


def fix(cells, placement, width):
    filled = set(cells) | set(placement.cells)
    full = [y for y in {y for _, y in filled} if all((x, y) in filled for x in range(width))]
    return sorted(((x, y - sum(row < y for row in full)) for x, y in filled if y not in full), key=lambda cell: cell[::-1])


@unittest.skipIf(SANITIZED, "a sanitized library needs its runtime")
class Python(CommandTest):
    def test_the_signatures_are_those_of_the_headers(self):
        headers = " ".join(" ".join(path.read_text().split()) for path in (ROOT / "src/include/hardtris").iterdir())
        letters = {"void": "-", "const char *": "s", "bool": "b", "char": "c", "size_t": "z", "uint32_t": "4", "uint64_t": "8", "double": "d"}
        declared = {name: [result.strip(), *(re.sub(r"\w+$", "", word).strip() for word in words.split(",") if word != "void")]
                    for result, name, words in re.findall(r"HT_API ([\w *]+?)ht_(\w+)\((.*?)\);", headers)}
        for name, types in zip(_library.SIGNATURES[::2], _library.SIGNATURES[1::2]):
            expected = "".join(letters.get(word, "p" if "*" in word else "i") for word in declared[name])
            self.assertEqual(types, "p" + expected[1:] if name == "buffer_bytes" else expected, name)
        used = set(re.findall(r"\bc\.ht_(\w+)", "".join(path.read_text() for path in (ROOT / "src/python/hardtris").glob("*.py"))))
        self.assertLessEqual(used, set(_library.SIGNATURES[::2]))

    def test_the_manual(self):
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        text = (ROOT / "docs" / "python.md").read_text().replace("```", "")
        results = doctest.DocTestRunner(verbose=False).run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
        self.assertEqual(results.failed, 0)
        self.assertGreater(results.attempted, 10)

    def test_the_example_plots(self):
        # Debian's own Python is the one that has its matplotlib.
        done = subprocess.run(["/usr/bin/python3", "-B", ROOT / "docs/examples/sweep.py", self.folder / "plot.svg"], text=True,
                              env=dict(os.environ, PYTHONPATH=PACKAGES, MPLCONFIGDIR=str(self.folder)), capture_output=True, check=True)
        without, held = ([int(share) for share in re.findall(r"\d+", line)] for line in done.stdout.splitlines())
        self.assertTrue(all(a <= b for a, b in zip(without, held)) and 0 < sum(without) < sum(held))
        self.assertTrue(ElementTree.parse(self.folder / "plot.svg").getroot().tag.endswith("svg"))

    def test_placements_agree_with_count_and_with_a_plain_board(self):
        chance = random.Random(1)
        for _ in range(60):
            width, queue = chance.randint(3, 6), chance.choices("IOTJLSZ", k=2)
            cells = {(x, y) for y in range(chance.randint(0, 3)) for x in chance.sample(range(width), chance.randrange(width))}
            game = Game(width, chance.choice([5, 8, 10**15]), queue, cells, goal="survive", rotation=chance.choice(["instant", "srs", "srs+", "nes"]),
                        agility=chance.choice(["free", 1, "hard-drop", "20g"]), hold=chance.random() < 0.5, rules=chance.choice(["", "entry any"]))
            self.assertEqual(set(game.cells()), cells)
            plays = 0
            for first in game.next_placements():
                play = Play(game, [first])
                self.assertEqual(play.cells(), fix(cells, first, width))
                seconds = play.next_placements()
                plays += len(seconds)
                for second in seconds[:1] + seconds[-1:]:
                    whole = play.then(second)
                    self.assertEqual((whole.placements(), whole.next_placements()), ([first, second], []))
                    self.assertTrue(hardtris.verify(game, whole))
            self.assertEqual(plays, hardtris.count(game), str(game))

    def test_verdicts_are_those_of_the_command(self):
        for row in table(CASES / "verify" / "expected.tsv"):
            paths = [(CASES / "verify" / next(iter(row.values()))).with_suffix(ending) for ending in (".game", ".cert")]
            report, game = self.report("verify", *paths, code=(0, 1)), Game.read(paths[0])
            play = Play.read(game, paths[1])
            verdict = hardtris.verify(game, play)
            self.assertEqual((verdict.reason, verdict.pieces, verdict.rows, verdict.fault and vars(verdict.fault)),
                             (report["reason"], int(report["pieces"]), int(report["rows"]), report["fault"] and {**report["fault"], "piece": int(report["fault"]["piece"])}))
            if report["board"] is not None:
                self.assertEqual(report["board"], [list(cell) for cell in play.cells()])
            if report["placements"] is not None:
                self.assertEqual(report["placements"], json.loads(json.dumps([{"piece": p.piece, "cells": p.cells} for p in play.placements()])))

    def test_integers_of_any_size(self):
        many = 10**5000
        game = Game(2, 4, "(O)*1" + "0" * 5000)
        play = Play(game, "(O:!)*1" + "0" * 5000)
        self.assertTrue((game.piece_count, hardtris.verify(game, play).rows) == (many, 2 * many))
        self.assertEqual(game.pieces(5, 8), "OOO")
        self.assertRaises(hardtris.LimitError, play.placements)

    def test_mistakes_name_their_place(self):
        with self.assertRaises(hardtris.InputError) as caught:
            Game.parse("hardtris game 1\nsize 4 x\n")
        self.assertEqual((caught.exception.line, caught.exception.column), (2, 8))
        self.assertEqual(pickle.loads(pickle.dumps(caught.exception)).line, 2)
        game, reduced = Game(4, 4, "I"), hardtris.reduce([4, 4, 5, 4, 4, 5])
        for message, mistake in (("^pieces: found 'Q'", lambda: Game(4, 4, "Q")), ("^goal: ", lambda: Game(4, 4, "I", goal="win")),
                                 ("^size: ", lambda: Game(10**6, 4, "I")), ("^width is 4294967300", lambda: Game(2**32 + 4, 4, "I")),
                                 ("off the board", lambda: Game(4, 4, "I", [(4, 0)])), ("row 0 is full", lambda: Game(1, 4, "I", [(0, 0)])),
                                 ("line break", lambda: Game(4, 4, "I", goal="clear\nhold yes")), ("NUL", lambda: Game(4, 4, "I\0O")),
                                 ("unknown option 'size'", lambda: Game(4, 4, "I", rules=["size 5 5"])), ("^<certificate>:2:3: ", lambda: Play(game, "I:?")),
                                 ("^option `threads` is '0'", lambda: hardtris.count(game, threads=0)), ("time_limit", lambda: hardtris.solve(game, time_limit=-1)),
                                 ("multiple of 3", lambda: hardtris.reduce([1, 2])), ("not triples", lambda: hardtris.certify(reduced, [[0, 1, 3], [2, 4, 5]])),
                                 ("index 6 in group 1", lambda: hardtris.certify(reduced, [[1, 2, 3], [4, 5, 6]])), ("comment", lambda: Play(game, ["I:! // a", "I:!"]))):
            self.assertRaisesRegex(hardtris.InputError, message, mistake)
        self.assertRaises(hardtris.NoResult, Play(game, "O:!").next_placements)
        self.assertRaises(hardtris.NoResult, hardtris.certify, hardtris.reduce([5, 5, 5, 5, 5, 7]))
        play = Play(game)
        for mistake in (lambda: bool(hardtris.solve(game)), lambda: hardtris.verify(play, game), lambda: hardtris.verify(game, game), lambda: Play(play),
                        lambda: hardtris.extract(game, game), Play.parse(play, str(play)).cells, lambda: Game(4, 4, "I", hold="no")):
            self.assertRaises(TypeError, mistake)
        for function in (hardtris.solve, hardtris.count, hardtris.encode, hardtris.certify):
            self.assertRaises(TypeError, function, play)

    def test_rules_and_groups_by_value(self):
        game = Game(4, 8, "O", goal="rows 3", agility=2, hold=True, rules=["entry-column 0"])
        self.assertEqual((game.goal, game.goal_number, game.rotation, game.agility, game.hold), ("rows", 3, "instant", "2", True))
        self.assertIn("entry-column 0", str(game))
        reduced = hardtris.reduce([4, 4, 5, 4, 4, 5])
        self.assertEqual(hardtris.extract(reduced, hardtris.certify(reduced, [[1, 2, 4], [0, 3, 5]])), [[1, 2, 4], [0, 3, 5]])
        self.assertFalse(hardtris.verify(reduced, hardtris.certify(reduced, [[0, 1, 3], [2, 4, 5]], partial=True)))

    def test_a_witness_goes_with_its_numbers(self):
        numbers = hardtris.gen(100, family="parity")
        self.assertIn(f"meta witness {numbers.witness}\n", str(hardtris.reduce(numbers, "roof", raw=True)))
        self.assertNotIn("meta status", str(hardtris.reduce(list(numbers), "roof", raw=True)))
        self.assertTrue(hardtris.encode([1, 2, 9, 3, 4, 5], comments=False, shuffle=1).startswith("p cnf 130 "))

    def test_instances_and_proofs_are_those_of_the_commands(self):
        numbers = hardtris.gen(4, 10**30, seed=7)
        self.assertIn(" ".join(map(str, numbers)), self.hardtris("gen", "--triples", 4, "--target", "1e30", "--seed", 7).stdout)
        self.assertEqual([sum(numbers[index] for index in triple) for triple in hardtris.partition(numbers)], [10**30] * 4)
        self.assertIsNone(hardtris.partition(hardtris.gen(3, 40, answer=False)))
        lost = Game(4, 6, "LJSO", goal="clear")
        lost.write(self.folder / "a.game")
        self.hardtris("solve", "a.game", "--sat-solver", "picosat", "--proof", "theirs", code=20)
        self.assertEqual(hardtris.solve(lost, sat_solver="picosat", proof=self.folder / "p").answer, "unsat")
        self.assertEqual((self.folder / "p").read_bytes(), (self.folder / "theirs").read_bytes())
        self.assertIn("proof was checked", self.hardtris("decode", "a.game", "-", "--proof", "p", stdin="s UNSATISFIABLE\n", code=1).stderr)
        self.assertEqual(hardtris.solve(Game(4, 4, "OO"), proof=self.folder / "p").answer, "sat")
        self.assertEqual([path.name for path in self.folder.glob("p*")], ["p.cnf"])
        with self.assertRaisesRegex(hardtris.InputError, "option `threads` is '0'"):
            hardtris.solve(lost, threads=0)

    def test_interrupt_stops_other_threads(self):
        caught = []
        worker = threading.Thread(target=lambda: caught.append(self.assertRaisesRegex(hardtris.LimitError, "interrupted", hardtris.count, eval(ENDLESS), time_limit=30)))
        worker.start()
        while worker.is_alive():
            hardtris.interrupt()
            worker.join(0.05)
        self.assertEqual(len(caught), 1)

    def test_files_pictures_and_pickles(self):
        game = hardtris.reduce(hardtris.read_numbers(self.write("numbers", "2 2 2\n")), raw=True)
        play = hardtris.certify(game)
        game.write(self.folder / "a.game")
        play.write(self.folder / "a.cert")
        self.hardtris("verify", "a.game", "a.cert")
        self.assertEqual(play._repr_svg_(), self.hardtris("render", "a.game", "a.cert", "--step", "numbers", "--colour-by", "number").stdout.replace("a.game", "game"))
        self.assertEqual(ElementTree.fromstring(play.replay()._repr_html_().replace("\n", "&#10;")).get("srcdoc"), play.draw("html"))
        self.assertEqual(pickle.loads(pickle.dumps(play)), play)
        small = Game(4, 4, "OO")
        self.assertEqual(Play(small, "O:!")._repr_svg_(), Play(small, "O:!").draw())
        hardtris.encode(small, path=self.folder / "a.opb.gz")
        self.assertEqual(gzip.decompress((self.folder / "a.opb.gz").read_bytes()).decode(), hardtris.encode(small, "opb"))
        with self.assertWarnsRegex(UserWarning, "passed over"):
            hardtris.read_numbers(CASES / "numbers" / "title.txt")

    def test_an_audit_writes_its_theorem_and_its_paper(self):
        self.assertIn("theorem hard : Hard", hardtris.audit("temprano").lean())
        roof = hardtris.audit("roof")
        self.assertRaisesRegex(hardtris.NoResult, "results.md", roof.lean)
        self.assertIn("\\begin{theorem}", roof.paper())

    def test_a_refutation_outlives_its_audit(self):
        audit = hardtris.audit("dhl", without="lock", quick=True, search=2)
        self.assertFalse(audit)
        game, play = audit.game, audit.play
        del audit
        self.assertGreater(len(play.placements()), 0)
        self.assertIs(play.game, game)

    def test_limits_and_other_threads(self):
        game, ticks = eval(ENDLESS), []
        ticker = threading.Thread(target=lambda: ticks.extend(time.sleep(0.001) for _ in range(20)))
        ticker.start()
        self.assertRaisesRegex(hardtris.LimitError, "time limit", hardtris.count, game, time_limit=0.5)
        self.assertEqual(len(ticks), 20)
        solution = hardtris.solve(game, time_limit=0)
        self.assertEqual((solution.answer, "time limit" in solution.cause), ("unknown", True))

    def test_ctrl_c_stops_the_work(self):
        script = f"""if True:
            import hardtris, threading
            threading.Timer(0.3, print, ["working"], dict(flush=True)).start()
            try:
                hardtris.count({ENDLESS})
            except KeyboardInterrupt:
                for thread in threading.enumerate()[1:]:
                    thread.join()
                print(hardtris.count(hardtris.Game(4, 4, "OO")))"""
        with subprocess.Popen([sys.executable, "-B", "-c", script], env=dict(os.environ, PYTHONPATH=PACKAGES), stdout=subprocess.PIPE, text=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
            self.addCleanup(child.kill)
            self.assertEqual(child.stdout.readline(), "working\n")
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.communicate(timeout=30)[0], "2\n")
