"""Still pictures. The cells are read back from the SVG."""

import os
import re
import shutil
import subprocess
import unittest
import xml.etree.ElementTree as xml
from collections import Counter

from harness import CASES, ROOT, CommandTest

CELL = 12
FAULT = "#d0021b"
LETTERS = {"#737b85": "#", "#aab0b8": "?", "#fff0b3": "n", "#ffd3bd": "k", "#62cfe3": "I", "#f5d547": "O",
           "#b583d6": "T", "#5b8de0": "J", "#f29d49": "L", "#74c476": "S", "#ec7470": "Z"}
BIG = 10**29
CONSTRUCTIONS = ("dhl", "bhk", "roof", "temprano", "narrow", "flat")


class Picture:
    def __init__(self, svg):
        root = xml.fromstring(svg)
        self.title = root.find("{*}title").text
        self.texts = ["".join(text.itertext()) for text in root.findall("{*}text")]
        self.size = int(root.get("width")), int(root.get("height"))
        self.font = int(root.get("font-size"))
        self.places = [(words, int(text.get("x")), -int(text.get("y"))) for words, text in zip(self.texts, root.findall("{*}text"))]
        self.strokes = {path.get("stroke") for path in root.findall("{*}path")}
        self.cells = {}
        for path in root.findall("{*}path[@fill]"):
            for x, y, width, height in re.findall(r"M(-?\d+) (-?\d+)h(\d+)v-(\d+)", path.get("d")):
                for column in range(int(width) // CELL if int(height) == CELL else 0):
                    self.cells[int(x) // CELL + column, -int(y) // CELL] = path.get("fill")

    def rows(self, width):
        """From the top filled cell down."""
        top = max((y for _, y in self.cells), default=-1)
        return ["".join(LETTERS.get(self.cells.get((x, y)), ".") for x in range(width)) for y in range(top, -1, -1)]

    def areas(self):
        return Counter(self.cells.values())

    def folds(self):
        return [text for text in self.texts if "more row" in text]


class RenderTest(CommandTest):
    def picture(self, *arguments):
        return Picture(self.hardtris("render", *arguments).stdout)

    def reduced(self, numbers, *options, name="r"):
        self.hardtris("reduce", "-", *options, "-o", f"{name}.game", stdin=" ".join(map(str, numbers)))
        self.hardtris("certify", f"{name}.game", "-o", f"{name}.cert")
        return f"{name}.game", f"{name}.cert"

    def test_each_step_keeps_its_colours_when_a_row_vanishes(self):
        game = self.game("size 4 8\nboard\n#...\n#.##\npieces\nOI")
        play = self.certificate("O:! I:!")
        self.assertEqual(self.picture(game).rows(4), ["#...", "#.##"])
        self.assertEqual(self.picture(game, play, "--step", 1).rows(4), [".OO.", "#OO.", "#.##"])
        end = self.picture(game, play)
        self.assertEqual(end.rows(4), [".OO.", "#OO.", "#.##"])
        self.assertIn("After 2 of 2 pieces, 1 row cleared.", end.texts)
        self.assertIn("The goal (clear) is not met.", end.texts)

    def test_a_piece_at_fault_is_marked_where_it_last_was(self):
        game, play = self.game("size 4 6\nboard\npieces\nOO"), self.certificate("O:<! O:!>2")
        picture = self.picture(game, play)
        self.assertEqual(picture.rows(4), ["..OO", "..OO", "OO..", "OO.."])
        self.assertIn(FAULT, picture.strokes)
        self.assertIn("Piece 2 (O): move 2 (slide right) is illegal.", picture.texts)
        self.assertNotIn(FAULT, self.picture(game, play, "--step", 1).strokes)

    def test_the_caption_agrees_with_the_verifier(self):
        words = {"too-many-pieces": "no more pieces", "wrong-piece": "the game deals", "entry-blocked": "cannot enter",
                 "illegal-move": "is illegal", "cycle": "repeats a state", "unsupported": "unsupported",
                 "goal-not-met": "is not met", None: "is met"}
        for game in sorted((CASES / "verify").glob("*.game")):
            with self.subTest(game.name):
                files = game, game.with_suffix(".cert")
                reason = self.report("verify", *files, code=(0, 1))["reason"]
                self.assertIn(words[reason], " ".join(self.picture(*files).texts))

    def test_the_parts_of_a_reduced_game_are_labelled(self):
        game, _ = self.reduced([2, 2, 2], "--raw")
        picture = self.picture(game, "--strips", 1)
        self.assertLessEqual({"bucket 1", "notch", "lock", "well"}, set(picture.texts))
        self.assertEqual(picture.rows(9)[:2], ["...###kkk", "...###k##"])
        self.assertEqual(picture.rows(9)[-5:-3], ["...nn###.", "##.#####."])
        game, _ = self.reduced([2, 2, 2], "--raw", "--goal", "survive")
        self.assertIn("reservoir", self.picture(game).texts)

    def test_an_edited_game_has_no_labels(self):
        game, play = self.reduced([2, 2, 2], "--raw")
        for old, new in (("\nend", "T\nend"), ("construction dhl", "construction <mine>")):
            edited = self.write("e.game", (self.folder / game).read_text().replace(old, new))
            self.assertNotIn("lock", self.picture(edited).texts)
            self.hardtris("render", edited, play, "--colour-by", "number", code=2)

    def test_folds_account_for_every_row_however_the_file_is_written(self):
        game, _ = self.reduced([4, 4, 5, 4, 4, 5])
        picture = self.picture(game)
        self.assertEqual(picture.folds(), ["468 more rows", "14 more rows"])
        self.hardtris("reduce", "-", "--expand", "-o", "flat.game", stdin="4 4 5 4 4 5")
        self.assertEqual(self.picture("flat.game").cells, picture.cells)
        self.assertEqual(len(self.picture(game, "--no-fold").rows(15)), 490)

    def test_each_number_has_a_colour(self):
        for construction, numbers, pieces in (("dhl", [1, 2, 3], [10, 15, 20]), ("bhk", [1, 1, 2], [6, 6, 9]),
                                              ("roof", [1, 2, 3], [1, 2, 3])):
            files = self.reduced(numbers, "--raw", "--construction", construction)
            cells = list(self.picture(*files, "--step", "numbers", "--colour-by", "number", "--no-fold").cells.values())
            self.assertEqual([cells.count(colour) for colour in ("#e69f00", "#56b4e9", "#1fae84")],
                             [4 * count for count in pieces])

    def test_an_enormous_play_is_coloured_wherever_it_is_shown(self):
        for construction, period in (("dhl", 6), ("bhk", 5)):
            options = "--construction", construction, "--raw"
            small = self.reduced([40, 40, 40, 32, 40, 48], *options, name="small")
            huge = self.reduced([n * BIG for n in (40, 40, 40, 32, 40, 48)], *options)
            whole = self.picture(*huge, "--step", "numbers")
            self.assertNotIn("#aab0b8", whole.cells.values())
            self.assertEqual(len(whole.folds()), 5)
            self.assertEqual(
                self.picture(*huge, "--step", "numbers", "--rows", f"{period * BIG}:{period * BIG + 29}").cells,
                self.picture(*small, "--step", "numbers", "--rows", f"{period * 10}:{period * 10 + 29}").cells)

    def test_cells_of_unknown_origin_are_said_to_be(self):
        game = self.game(f"size 4 6\nboard\npieces\n(O)*{BIG + 1}")
        picture = self.picture(game, self.certificate(f"(O:<! O:>!)*{BIG // 2} O:!"))
        self.assertEqual(picture.rows(4), [".??.", ".??."])
        self.assertIn("too long", picture.texts[-1])

    def test_a_few_pieces_on_an_enormous_board(self):
        game = self.game(f"size 4 {BIG + 9}\nboard\n(##..)*{BIG}\npieces\nOOO")
        rows = self.picture(game, self.certificate("O:<! O:>! O:!")).rows(4)
        self.assertEqual(rows[:5], [".OO.", ".OO.", "OO..", "OO..", "##.."])

    def test_deep_nesting_is_folded(self):
        rows = "(" * 60 + "#.." + " .#.)*3" * 60
        self.assertTrue(self.picture(self.game(f"size 3 {10**40}\nboard\n{rows}\npieces\nI")).folds())

    def test_crops(self):
        game = self.game("size 4 5\nboard\n#...\n.#..\n..##\npieces\nI")
        self.assertEqual(self.picture(game, "--rows", "1:", "--columns", ":0").rows(2), ["#.", ".."])
        self.assertEqual(self.picture(game, "--rows", "0:1", "--columns", "1:99").rows(3), ["#..", ".##"])

    def test_a_file_name_stays_text(self):
        name = "<b>&\"'\n\\input{x}%é" + os.fsdecode(b"\xff\x01") + ".game"
        self.game("size 4 4\nboard\npieces\nI", name)
        self.assertEqual(self.picture(name).title, "<b>&\"'\ufffd\\input{x}%é\ufffd\ufffd.game")
        lines = self.hardtris("render", name, "--format", "tikz").stdout.splitlines()
        self.assertEqual([line[0] for line in lines if "input" in line], ["%"])

    def test_the_format_follows_the_file_name(self):
        game = self.game("size 4 4\nboard\npieces\nI")
        for name, start in (("a.SVG", "<?xml"), ("a.tex", "\\documentclass"), ("a.tikz", "% hardtris")):
            self.hardtris("render", game, "-o", name)
            self.assertTrue((self.folder / name).read_text().startswith(start))

    def test_refusals(self):
        game, play = self.game("size 4 4\nboard\npieces\nI"), self.certificate("I:!")
        tall = self.game(f"size 4 {BIG}\nboard\npieces\nI", "tall.game")
        for code, words, *arguments in (
                (2, "cannot tell the format", game, "-o", "a.png"), (2, "expected svg", game, "--format", "png"),
                (2, "no step 2", game, play, "--step", 2), (2, "needs a certificate", game, "--step", 1),
                (2, "no row 4", game, "--rows", "4:9"), (2, "no column 4", game, "--columns", "4:"),
                (2, "A <= B", game, "--rows", "3:1"), (2, "a range", game, "--rows", "3"),
                (2, "not a reduced game", game, play, "--step", "numbers"), (2, "type or number", game, "--colour-by", "red"),
                (2, "for replays", game, "--pieces", "1:1"), (3, "--rows", tall, "--no-fold", "--memory-limit", "1M"),
                (3, "too large for TeX", tall, "--no-fold", "--rows", ":2000", "-o", "a.tex")):
            with self.subTest(words):
                self.assertIn(words, self.hardtris("render", *arguments, code=code).stderr)
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.cert", "a.game", "tall.game"])

    def test_own_kinds_have_their_cells_a_colour_each_and_a_key(self):
        letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        lines = "".join(f"piece {letter} 0,-4 0,-3 0,-2 0,-1 0,0 0,1 0,2 0,3 0,4\n" for letter in letters)
        game = self.game(f"size 27 9\n{lines}entry any\nhold yes\ngoal survive\nboard\npieces\n{letters}")
        picture = self.picture(game, self.certificate(" ".join(f"{letter}:@0,{x}!" for x, letter in enumerate(letters))))
        self.assertEqual(set(picture.cells), {(x, y) for x in range(26) for y in range(9)})
        self.assertEqual(len(set(picture.cells.values())), 26)
        self.assertLessEqual(set(letters), set(picture.texts))
        self.assertIn("goal survive, own pieces or kicks, entry any, hold.", " ".join(self.picture(game).texts))

    def test_faults_under_the_other_rules_are_named(self):
        game = self.game("size 4 6\nrotation srs\nentry any\nhold yes\nboard\npieces\nOTI")
        for token, words in (("O:!", "its token must say where it enters"), ("I:@0,0!", "it is neither of the first two that are left"),
                             ("T:@0,0h", "move 1 (half turn) is illegal"), ("T:@0,0v9", "move 1 (drop) is illegal"),
                             ("T:@0,0!-9", "move 1 (fall) is illegal"), ("T:@0,70000!", "it cannot enter")):
            self.assertIn(f"Piece 1 ({token[0]}): {words}.", self.picture(game, self.certificate(token)).texts)

    def test_the_last_piece_can_be_marked(self):
        files = self.game("size 4 6\nboard\npieces\nOO"), self.certificate("O:<! O:<!")
        self.assertNotIn(FAULT, self.picture(*files).strokes)
        marked = xml.fromstring(self.hardtris("render", *files, "--mark-last").stdout).find(f"{{*}}path[@stroke='{FAULT}']")
        self.assertEqual(marked.get("d"), "M0 -24l0 -24M24 -24l0 -24M0 -24l24 0M0 -48l24 0")

    def test_a_marked_piece_is_drawn_before_its_rows_vanish(self):
        files = self.game("size 4 6\nboard\n..##\npieces\nOO"), self.certificate("O:<! O:>!")
        self.assertEqual(self.picture(*files, "--step", 1).rows(4), ["OO.."])
        picture = self.picture(*files, "--step", 1, "--mark-last")
        self.assertEqual(picture.rows(4), ["OO..", "OO##"])
        self.assertLessEqual({"full", "Piece 1 of 2 (O) has landed, and fills 1 row."}, set(picture.texts))
        self.assertNotIn("It lies outside the picture.", picture.texts)
        self.assertIn("It lies outside the picture.", self.picture(*files, "--mark-last", "--rows", "4:").texts)

    def test_a_piece_at_fault_is_never_folded_away(self):
        game = self.game("size 3 99\npiece A " + " ".join(f"0,{y}" for y in range(-4, 5)) + "\nboard\npieces\nA")
        self.assertEqual(len(self.picture(game, self.certificate("A:v40"), "--strips", 1).cells), 9)

    def test_every_construction_fills_a_slide(self):
        for name in CONSTRUCTIONS:
            files = self.reduced([4, 4, 5, 4, 4, 5], "--construction", name)
            for arguments in ([files[0]], [*files, "--step", "numbers"], [*files, "--step", "numbers", "--colour-by", "number"]):
                with self.subTest(name=name, arguments=arguments):
                    picture = self.picture(*arguments)
                    width, height = picture.size
                    self.assertTrue(picture.font == 12 and width <= 1280 and height <= 720, picture.size)
                    if len(arguments) > 1:
                        self.assertTrue(1.2 < width / height < 2.6, picture.size)
                    self.assertTrue(any(text.startswith("bucket") for text in picture.texts))
            # Each number is written on its own colour, and once more in the key.
            self.assertGreaterEqual(picture.texts.count("4"), 8)
            self.assertGreaterEqual(picture.texts.count("5"), 4)

    def test_strips_lose_no_cell(self):
        for name, most in (("narrow", lambda x, y: y), ("flat", lambda x, y: x)):
            arguments = *self.reduced([4, 4, 5, 4, 4, 5], "--construction", name), "--step", "numbers", "--no-fold", "--bare"
            whole = self.picture(*arguments)
            for count in (2, 3, 7):
                cut = self.picture(*arguments, "--strips", count)
                self.assertEqual(cut.areas(), whole.areas())
                self.assertAlmostEqual(max(most(*cell) for cell in whole.cells) / max(most(*cell) for cell in cut.cells), count, delta=0.5)

    def test_folds_account_for_every_column(self):
        picture = self.picture(self.reduced([40, 40, 50, 40, 40, 50], "--construction", "flat")[0], "--strips", 1, "--bare")
        hidden = sum(int(picture.texts[i - 1]) for i, text in enumerate(picture.texts) if text == "more")
        shown = max(x for x, _ in picture.cells) + 1 - 5 * picture.texts.count("more")
        self.assertEqual((hidden + shown, picture.texts.count("more")), (9 + 2 * (9 + 11 * 133), 2))

    def test_a_bucket_that_overflows_is_named(self):
        for name, piece in zip(CONSTRUCTIONS, ("782 (J)", "113 (O)", "49 (I)", "95 (L)", "187 (J)", "187 (J)")):
            self.hardtris("reduce", "-", "--construction", name, "-o", "no.game", stdin="4 4 4 4 4 6")
            self.hardtris("certify", "no.game", "--groups", "-", "--partial", "-o", "no.cert", stdin="1 2 3\n4 5 6\n")
            for step in ([], ["--step", "numbers"]):
                picture = self.picture("no.game", "no.cert", *step)
                self.assertLessEqual({"Bucket 2 gets 4 + 4 + 6 = 14, and is made for a triple of sum 13.", "does not fit"}, set(picture.texts))
                self.assertIn(f"Piece {piece} does not fit", " ".join(picture.texts))
                self.assertTrue(picture.size[0] <= 1280 and picture.size[1] <= 720, (name, picture.size))
            self.assertNotIn("does not fit", " ".join(self.picture("no.game", "no.cert", "--step", 30).texts))

    def test_no_bucket_overflows_in_a_play_that_wins(self):
        for name in ("without-notches", "without-lock"):
            files = [ROOT / "instances" / f"{name}.{ending}" for ending in ("game", "cert")]
            self.assertNotIn("does not fit", " ".join(self.picture(*files, "--step", "numbers").texts))

    def test_a_play_has_a_key(self):
        picture = self.picture(self.game("size 4 6\nboard\n#...\npieces\nOT"), self.certificate("O:!"))
        self.assertEqual(picture.texts[-4:], ["Kinds:", "O", "T", "initial board"])

    def test_a_construction_has_one_round_of_each_repeat(self):
        for name, words in (("dhl", {"bucket × s", "× (T+2)", "sky × (3s+12)", "lock", "notch", "well", "filler", ") × a", ") × (3T/2+5)"}),
                            ("narrow", {"bucket × s", "× (T+3)", "well", ") × (2+s(11T+45)/2)"}), ("flat", {"bucket × s", "× (T+3)"})):
            self.assertLessEqual(words, set(self.picture(name).texts))
        copy = self.write("<my> \\gadget%.txt", (ROOT / "reductions/constructions/dhl.construction").read_text())
        self.assertEqual((self.picture(copy).title, self.picture(copy).places), (copy.name, self.picture("dhl").places))
        self.assertNotIn("filler", self.picture("dhl", "--bare").texts)
        for words, *arguments in (("needs a game", "-o", "a.html"), ("--step is for games", "--step", 1), ("needs its game", self.certificate("O:!"))):
            self.assertIn(words, self.hardtris("render", "dhl", *arguments, code=2).stderr)
        self.game("size 4 4\nboard\npieces\nI", "dhl")
        self.assertNotIn("lock", self.picture("dhl").texts)

    @unittest.skipUnless(shutil.which("pdflatex") and shutil.which("kpsewhich"), "needs pdflatex")
    def test_latex_takes_the_document(self):
        if subprocess.run(["kpsewhich", "standalone.cls", "tikz.sty"], capture_output=True, check=False).returncode:
            self.skipTest("needs standalone and TikZ")
        self.hardtris("render", self.reduced([4, 4, BIG])[0], "-o", "a.tex")
        self.hardtris("render", "flat", "-o", "b.tikz")
        self.hardtris("render", *self.reduced([4, 4, 5], "--construction", "flat"), "--step", "numbers", "--colour-by", "number", "-o", "c.tikz")
        self.write("a.tex", (self.folder / "a.tex").read_text().replace("\\end{document}", "\\input{b.tikz}\\input{c.tikz}\\end{document}"))
        done = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "a.tex"], cwd=self.folder,
                              capture_output=True, text=True, errors="replace", timeout=120, check=False)
        self.assertIn("Output written on a.pdf (3 pages", done.stdout)
