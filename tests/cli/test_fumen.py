"""fumen, both ways. The long strings were written by tetris-fumen 1.1.3, from pages made up for these tests."""

import random
import shlex
from urllib.parse import quote

from harness import CASES, CommandTest

CLEAR = "v115@RhF8DeF8Ne2RYVAFLDmClcJSAVDEHBEooRBKoAVBqA?AAAvhAGtB"
HOLD = "v115@RhF8DeF8NeTMYXAFLDmClcJSAVztSAVG88A4N88A52?qBAvhATtB"
FULL_ROW = "v115@HhA8IeL8ReTBJ"
FULL_ROW_UNDER = "v115@RhA8IeJ8JeTGJ"
FLOATING_ROW = "v115@RhA8ceAgH"
REDRAWN = "v115@vhATJJRhxwD8DexwD8NexxB"
RISE = "v115@lhD8AeE8TBLvhAxsB"
MIRROR = "v115@vhBT5MxuB"
UNLOCKED = "v115@vhCVjmVwBRDf"
T_SPIN = "v115@zgB8HeA8IeA8AeI8BeH8AeH8JetJJ"
COMMENT = "v115@vhAAgWkAlHxRASoDfETIfLBl/SSBTGEfEE4k2AFoCq?DO388AwGipE"
LETTERS = "v115@vhAAgWPAUow2BFb8KCFLHSASIqBA"
WORDS = "v115@vhAAgWOAJP98Awd0TASYTNET/BAA"
FILES = CASES / "fumen"
DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def digits(value, count):
    return "".join(DIGITS[value // 64**i % 64] for i in range(count))


def quiz(comment):
    fours = (sum((ord(letter) - 32) * 96**i for i, letter in enumerate(comment[at:at + 4])) for at in range(0, len(comment), 4))
    return "v115@vhAAgW" + digits(len(comment), 2) + "".join(digits(four, 5) for four in fours)


def parts(game):
    head, rest = game.split("board\n")
    board, pieces = rest.removesuffix("end\n").split("pieces\n")
    return head.splitlines(), board.split(), "".join(pieces.split())


class FumenTest(CommandTest):
    def read(self, *arguments, **options):
        """The header's lines, the rows, the pieces and the messages."""
        done = self.hardtris("fumen", *arguments, **options)
        return *parts(done.stdout), done.stderr

    def played(self, fumen, *options):
        done = self.hardtris("fumen", fumen, *options, "-o", "a.game", "--certificate", "a.cert")
        return self.report("verify", "a.game", "a.cert"), done.stderr

    def test_a_solution_goes_there_and_back(self):
        head, rows, pieces, notes = self.read(CLEAR)
        self.assertEqual((head[1:], rows, pieces, notes),
                         (["size 10 27", "rotation srs", "agility free", "goal clear"], ["######...."] * 2, "JJ", ""))
        self.assertEqual(self.played(CLEAR)[0]["rows"], 2)
        self.assertEqual(self.hardtris("fumen", "a.game", "a.cert").stdout, CLEAR + "\n")

    def test_however_it_was_pasted(self):
        expected = self.read(CLEAR)
        for form in (f"https://example.org/?{CLEAR}#english.js", f"https://example.org/#?d={quote(CLEAR, safe='')}&m=1",
                     f"see [this](https://example.org/?d{CLEAR[1:]})", f' "{CLEAR}"\n', CLEAR.replace("?", ""),
                     CLEAR.replace("?", "?\r\n"), CLEAR[:20] + "\n  " + CLEAR[20:]):
            with self.subTest(form):
                self.assertEqual(self.read(form), expected)
                self.assertEqual(self.read("-", stdin=form), expected)
                self.assertEqual(self.read(self.write("link.txt", form.encode("utf-16"))), expected)
        for after in (" thanks", ".", "\n" + HOLD):
            *game, notes = self.read(CLEAR + after)
            self.assertEqual(tuple(game), expected[:3])
            self.assertIn("what follows page 2", notes)

    def test_hold_comes_from_the_quiz(self):
        head, _, pieces, notes = self.read(quiz("#Q=[T](I)OS"))
        self.assertEqual((pieces, head[4:]), ("TIOS", ["hold yes", "goal perfect 2", "most-pieces 7"]))
        self.assertIn("the held T comes first", notes)
        self.assertEqual(self.read(quiz("#Q=[T](I)OS"), "--hold", "no")[2], "IOST")
        game = self.game("size 10 27\nrotation srs+\nentry any\nhold yes\ngoal perfect 2\nboard\n(######....)*2\npieces\nSOOT", "b.game")
        done = self.hardtris("fumen", game, self.certificate("O:@0,6! O:@0,8!", "b.cert"))
        self.assertEqual([self.read(done.stdout, "--page", page)[2] for page in (1, 2)], ["SOOT", "SOT"])
        self.assertIn("hold yes", self.read(done.stdout)[0])
        self.assertTrue(self.played(done.stdout, *shlex.split(done.stderr.split("read it with")[1]))[0]["verified"])
        self.assertEqual(self.hardtris("show", "a.game").stdout.replace("a.game", "b.game"), self.hardtris("show", "b.game").stdout)

    def test_pages_that_hold_does_not_explain_are_dealt_as_played(self):
        head, _, pieces, notes = self.read(HOLD)
        self.assertEqual((pieces, head[4]), ("OOIT", "goal perfect 2"))
        self.assertIn("the held T", notes)
        self.assertIn("page 1 departs from the queue", notes)
        self.assertEqual(self.played(HOLD)[0]["pieces"], 2)

    def test_queues(self):
        self.assertEqual(self.read(LETTERS)[2], "TIO")
        self.assertEqual(self.read(WORDS)[2], "")
        self.assertIn("--queue", self.read(WORDS)[3])
        self.assertEqual(self.read(CLEAR, "--queue", "j,j,s z")[2], "JJSZ")
        self.assertEqual(self.read(CLEAR, "--page", 2)[1:3], (["#######...", "#########."], "J"))

    def test_a_full_row_is_removed(self):
        _, rows, _, notes = self.read(FULL_ROW)
        self.assertEqual(rows, ["#.........", "##........"])
        self.assertIn("full row", notes)
        self.assertIn("cannot come to rest", notes)
        self.assertEqual(self.played(FULL_ROW_UNDER)[0]["height"], 2)

    def test_the_play_stops_where_the_field_changes_otherwise(self):
        for fumen, words in ((REDRAWN, "redrawn"), (RISE, "garbage rises"), (MIRROR, "mirrored")):
            report, notes = self.played(fumen)
            self.assertEqual(report["pieces"], 1)
            self.assertRegex(notes, f"on page 2 .*{words}")
        self.assertEqual(self.read(REDRAWN, "--page", 2)[1:3], (["######...."] * 2, "I"))
        self.assertEqual(self.read(RISE, "--page", 2)[1], ["##........"] * 2 + ["####.#####"])
        self.assertEqual(self.read(MIRROR, "--page", 2)[1], ["........##"] * 2)

    def test_a_piece_that_is_not_locked_is_not_played(self):
        self.assertEqual(self.read(UNLOCKED)[2:], ("T", "the I of page 3 is not locked, so it is not played\n"))

    def test_a_spin_needs_its_rotation_system(self):
        done = self.hardtris("fumen", T_SPIN, "--rotation", "nes", "-o", "a.game", "--certificate", "a.cert", code=1)
        self.assertIn("the T of page 1 cannot come to rest", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
        self.assertEqual(self.played(T_SPIN)[0]["rows"], 3)

    def test_a_comment_stays_one_meta_line(self):
        self.assertEqual(self.read(COMMENT)[0][6:], ["meta comment é テ😀 end / /x"])

    def test_long_random_plays_come_back_the_same(self):
        chance = random.Random(1)
        for rotation in ("instant", "srs", "nes") * 3:
            tokens = ["O:<4! O:<2! O:! O:>2! O:>4!"] * chance.randrange(40) if rotation != "nes" else []
            tokens += [f"{piece}:v2{chance.choice(['', 'c', 'a', 'c2'])}{chance.choice(['', '<', '<2', '>2'])}!"
                       for piece in chance.choices("IOTJLSZ", k=5)]
            pieces = "".join(token[0] for token in " ".join(tokens).split())
            files = (self.game(f"size 10 30\nrotation {rotation}\ngoal pieces 3\nboard\npieces\n{pieces}ZZ", "b.game"),
                     self.certificate(" ".join(tokens), "b.cert"))
            done = self.hardtris("fumen", *files)
            self.played(done.stdout, *shlex.split(done.stderr.split("read it with")[1]))
            self.assertEqual(self.hardtris("render", "a.game", "a.cert").stdout.replace("a.game", "b.game"),
                             self.hardtris("render", *files).stdout)

    def test_a_string_cut_anywhere_is_refused(self):
        for length in range(5, len(CLEAR)):
            done = self.hardtris("fumen", CLEAR[:length], "--goal", "clear", code=(0, 2))
            if done.returncode == 0:
                self.assertEqual(CLEAR[length:].replace("?", "")[:2], "vh", "only between two pages")
            else:
                self.assertIn(f"<argument>:1:{length + 1}: ", done.stderr)

    def test_damage_never_crashes(self):
        chance = random.Random(2)
        for _ in range(200):
            letters = list(chance.choice([CLEAR, HOLD, RISE, MIRROR, COMMENT, T_SPIN]))
            letters[chance.randrange(5, len(letters))] = chance.choice("AB/+9vhgzé%")
            if self.hardtris("fumen", "".join(letters), "-o", "a.game", code=(0, 2)).returncode == 0:
                self.hardtris("render", "a.game")

    def test_refusals(self):
        ten = self.game("size 10 30\nboard\n(#.........)*22\npieces\nO", "ten.game")
        for code, words, *arguments in (
                (2, "version 105", "v105@7eAA4G"), (2, "shortened", "https://example.org/abc"), (2, "no page 9", CLEAR + "#1:9"),
                (2, "is empty", CLEAR + "#2:1"), (2, "range of pages", CLEAR + "#1-2"), (2, "no fumen 2", CLEAR, "--string", 2),
                (2, "3:1: found 'XXX___'", self.write("field.txt", "2\nXXXX______\nXXX___\n")), (2, "--hold", CLEAR, "--hold", "on"),
                (2, "own piece T", self.game("size 10 9\npiece T 0,0 1,0 2,0 3,0\nboard\npieces\nT", "own.game")),
                (2, "no page 3", CLEAR, "--page", 3),
                (2, "no 'v115@'", self.write("words.txt", "hello")), (2, "--goal", CLEAR, "--goal", "rows"),
                (2, "--queue", CLEAR, "--queue", "TX"), (2, "higher than", CLEAR, "--height", 1),
                (2, "a file each", CLEAR, "--certificate", "-"), (2, "for reading", ten, "--page", 1),
                (2, "always 10 wide", self.game("size 4 4\nboard\npieces\nO")),
                (2, "only 23", self.game("size 10 30\nboard\n(#.........)*24\npieces\nO", "high.game")),
                (2, "piece 1 of the play lands above", ten, self.certificate("O:<4!")),
                (1, "illegal-move at piece 1", ten, self.certificate("O:<5!", "bad.cert")),
                (3, "100,000 pages", ten, self.certificate(f"(O:!)*{10**30}", "long.cert"))):
            with self.subTest(words):
                self.assertIn(words, self.hardtris("fumen", *arguments, code=code).stderr)

    def test_a_queue_too_long_for_a_comment_is_cut_with_a_message(self):
        done = self.hardtris("fumen", self.game(f"size 10 20\nboard\npieces\n(IO)*{10**30}"))
        self.assertIn("the first 4000", done.stderr)
        self.assertEqual(self.read(done.stdout)[2], "IO" * 2000)

    def test_what_is_guessed_is_said(self):
        head, _, pieces, notes = self.read(FILES / "spare-piece.fumen")
        self.assertEqual((head[4:], len(pieces)), (["goal perfect 2", "most-pieces 4"], 3))
        self.assertRegex(notes, "'perfect 2'.*--goal.*--hold yes")
        self.assertEqual(self.read(FILES / "spare-piece.fumen", "--goal", "perfect", "--hold", "yes")[0][4:], ["hold yes", "goal perfect 1"])
        self.assertRegex(self.read(FILES / "comment-is-no-queue.fumen")[3], "comment.* L is taken for the queue")

    def test_page_ranges(self):
        whole = (FILES / "page-range.fumen").read_text().split("#")[0]
        _, rows, pieces, notes = self.read(FILES / "page-range.fumen")
        self.assertEqual((rows, pieces, "pages 2 to 3" in notes), (self.read(whole, "--page", 2)[1], "OT", True))
        self.assertEqual("".join(rows).count("#"), 4)
        for ending, pieces in (("#2", "OT"), ("#2:", "OT"), ("#:2", "IO"), ("%232%3A2", "O"), ("#english.js", "IOT"), (" #2", "IOT")):
            self.assertEqual(self.read(whole + ending)[2], pieces, ending)
        self.assertEqual(self.read(whole, "--last-page", 1)[2], "I")

    def test_several_strings(self):
        self.assertRegex(self.read(FILES / "two-fumens.txt")[3], "found 2 fumens.*--string 2")
        self.assertEqual(self.read(FILES / "two-fumens.txt", "--string", 2)[2:], ("IOT", ""))
        text = f"# {HOLD}\nhttps://example.org/?{MIRROR}\nhttps://example.org/?{CLEAR}\nhttps://example.org/?{RISE}\n"
        self.assertEqual(self.read("-", "--string", 2, stdin=text), self.read(CLEAR))

    def test_version_110(self):
        self.assertEqual(self.read(FILES / "v110.fumen")[1:3], ([], ""))
        # 200 empty cells, 6 grey ones, 14 empty; then a flat I whose second cell is at x = 7, y = 0.
        field = digits(8 * 220 + 199, 2) + digits(16 * 220 + 5, 2) + digits(8 * 220 + 13, 2)
        old = "v110@" + field + digits((4 * 220 + 207) * 32 + 2 * 8 + 1, 3)
        self.assertEqual((self.read(old)[1:3], self.played(old)[0]["rows"]), ((["######...."], "I"), 1))

    def test_puzzles_can_be_solved(self):
        for name, queue, goal in (("field.txt", "LL", "perfect 2"), ("empty-row.fumen", "IILTSI", "clear")):
            game = self.hardtris("fumen", FILES / name, "--queue", queue).stdout
            self.assertIn(f"goal {goal}\n", game)
            self.hardtris("solve", "-", stdin=game, code=10)
        self.hardtris("solve", "-", stdin=self.hardtris("fumen", FILES / "field.txt", "--queue", "LSL").stdout, code=20)
        self.hardtris("solve", "-", stdin=self.hardtris("fumen", FILES / "field.txt", "--queue", "LSL", "--hold", "yes").stdout, code=10)

    def test_players_files_give_the_players_numbers(self):
        """The fractions are solution-finder's."""
        two_rows = self.write("field.txt", "2\nXXX____XXX\nXXX____XXX\n")
        for source, options, queues, fraction in (
                ("v115@9gC8DeG8CeH8BeG8CeC8JeAgH", [], "*p4", "514/840"), ("v115@9gF8DeF8DeF8DeJ8JeAgH", ["--goal", "perfect 4"], "*p4", "356/840"),
                ("v115@9gF8DeF8DeF8DeJ8JeAgH", [], "*p4", "356/840"), (two_rows, [], "*p7", "0/5040"), (two_rows, ["--goal", "perfect"], "*p7", "0/5040"),
                ("v115@9gC8DeG8CeH8BeG8CeC8JeAgH", ["--queue", "TIO"], "*p4", "514/840"),
                ("v115@RhF8DeF8Ne2RYVAFLDmClcJSAVDEHBEooRBKoAVBqA?AAAvhAGtB", [], "JJ[SZ];SZT", "2/3"),
                ("v115@RhC8DeF8DeC8JeAgH", ["--goal", "perfect 2"], "*p7", "0/5040"), (two_rows, [], "[OT][OT][OT]IIII", "4/8")):
            self.hardtris("fumen", source, "--hold", "yes", *options, "-o", "a.game")
            self.assertEqual(self.hardtris("chance", "a.game", "--queues", queues).stdout, fraction + "\n", (source, options))
        self.hardtris("solve", "-", stdin=self.hardtris("fumen", two_rows, "--queue", "IIIIIIII").stdout, code=10)
        self.hardtris("solve", "-", stdin=self.hardtris("fumen", two_rows, "--queue", "IOTJLSZ", "--hold", "yes").stdout, code=20)
        self.assertIn("goal perfect 6", self.read(quiz("6 -p *p7"))[0])
        self.assertIn("most-pieces", self.hardtris("show", self.game("size 4 4\nmost-pieces 1\nboard\npieces\nOO"), code=2).stderr)

    def test_a_goal_that_nothing_could_fail_is_never_chosen(self):
        self.assertIn("goal height", self.read(MIRROR)[0][4])
        self.assertRegex(self.hardtris("fumen", MIRROR, "--queue", "IOTJLSZ", code=2).stderr, "show no goal.*--goal 'pieces 1'")

    def test_fields_of_solution_finder(self):
        head, rows, _, _ = self.read("-", stdin=f"# old\r\n# {CLEAR}\r\n4 # rows\r\n__________\r\nZZ____LLLI\r\nXXXXXXXXXX\r\nx________x # last")
        self.assertEqual((head[4], rows), ("goal perfect 3", ["##....####", "#........#"]))
        self.assertEqual(self.read("-", stdin="X_________\n__________\n")[1], self.read(FLOATING_ROW)[1])
