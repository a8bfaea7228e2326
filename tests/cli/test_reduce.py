import re
from fractions import Fraction

from harness import CASES, ROOT, SANITIZED, CommandTest


def parts(text):
    """The header lines by keyword, the rows and the pieces of an expanded game."""
    head, rows, pieces = re.split(r"^(?:board|pieces|end)$", text, flags=re.MULTILINE)[:3]
    header = dict(line.removeprefix("meta ").split(" ", 1) for line in head.splitlines())
    return header, rows.split(), "".join(pieces.split())


class Reduce(CommandTest):
    def reduce(self, numbers, *options):
        done = self.hardtris("reduce", "-", *options, stdin=numbers)
        self.write("a.game", done.stdout)
        return done

    def expanded(self, numbers, *options):
        return parts(self.reduce(numbers, "--expand", *options).stdout)

    def play(self, *options):
        self.hardtris("certify", "a.game", "-o", "a.cert", *options)
        return self.report("verify", "a.game", "a.cert")

    def test_the_smallest_dhl_game(self):
        header, rows, pieces = self.expanded("2 2 2", "--raw")
        self.assertEqual((rows, pieces), parts((CASES / "verify" / "dhl-srs.game").read_text())[1:])
        report = self.play()
        self.assertEqual((header["size"], report["pieces"], report["rows"]), ("9 73", 61, 58))

    def test_the_smallest_bhk_game(self):
        header, rows, pieces = self.expanded("1 1 2", "--raw", "--construction", "bhk")
        self.assertEqual((header["size"], len(rows), pieces), ("7 52", 38, "LOJOOI" * 2 + "LOJOOJOOI" + "LT" + "I" * 9))
        self.assertEqual(rows[:5] + rows[-4:], "..##... ..###.# ..####. ...###. ...###. ...###. ..####. #.####. #.####.".split())

    def test_the_roof_game(self):
        header, rows, pieces = self.expanded("1 0 1 2 0 0", "--raw", "--construction", "roof")
        self.assertEqual((header["size"], header["goal"], header["agility"]), ("8 16", "height 10", "hard-drop"))
        self.assertEqual((rows, pieces), (["#.##.#.#"] + [".###.#.#"] * 7, "".join(f"OOO{'I' * a}O" for a in (1, 0, 1, 2, 0, 0))))
        self.play()
        self.assertTrue(self.report("extract", "a.game", "a.cert")["triples"])

    def test_goals_and_the_reservoir(self):
        self.assertEqual(self.expanded("2 2 2", "--raw", "--goal", "rows")[0]["goal"], "rows 58")
        header, rows, pieces = self.expanded("2 2 2", "--raw", "--goal", "tetrises")
        self.assertEqual((header["goal"], rows[-4:], len(pieces)), ("tetrises 15", ["#####.###"] * 4, 62))
        header, rows, pieces = self.expanded("2 2 2", "--raw", "--goal", "height", "--reservoir", 4)
        self.assertEqual((header["size"], header["goal"], pieces[61:]), ("13 83", "height 64", "L" + "O" * 12))
        self.assertEqual(rows[-7:], ["##.#####.####", "##########...", "##########.##"] + ["#............"] * 4)

    def test_normalising(self):
        for numbers, construction, change in (("4 4 5 4 4 5", "dhl", "added 0 to each number and multiplied by 6"),
                                              ("1 1 1", "dhl", "added 0 to each number and multiplied by 4"),
                                              ("3 4 0 0 0 5", "dhl", "added 7 to each number and multiplied by 6"),
                                              ("4 4 5 4 4 5", "bhk", "added 1 to each number and multiplied by 1"),
                                              ("0 0 0", "roof", "added 1 to each number and multiplied by 1")):
            self.assertIn(change, self.reduce(numbers, "--construction", construction).stderr)

    def status(self, numbers, *options):
        found = re.search(r"meta status (\w+)", self.reduce(numbers, *options).stdout)
        return found and found[1]

    def test_status(self):
        yes, no = "4 4 5 4 4 5", "4 4 4 4 4 6"
        for numbers, options, status in ((yes, "", "sat"), (no, "", "unsat"), ("3 4 0 0 0 5", "", "unsat"),
                                         ("1 1 1 1 1 3", "--raw", "unsat"), ("1 1 1 1 4 8", "--raw", None),
                                         ("0 0 0 0 1 7", "--raw", None), (yes, "--agility 20g", None),
                                         (no, "--agility 20g", None), (no, "--without lock", None),
                                         (no, "--goal survive", "unsat"), (no, "--goal survive --reservoir 2", None),
                                         (no, "--goal pieces --rotation srs", "unsat"), (no, "--goal tetrises --rotation srs+", "unsat"),
                                         (no, "--goal height --reservoir 2", "unsat"), (no, "--goal rows --epsilon 0.5", "unsat"),
                                         (no, "--goal rows --reservoir 2", "unsat"), (no, "--reservoir 2", "unsat")):
            self.assertEqual(self.status(numbers, "--construction", "bhk", *options.split()), status, (numbers, options))
        self.assertEqual(self.status("0 0 0 2 2 2", "--construction", "roof", "--raw"), "unsat")
        self.assertIsNone(self.status("0 0 0 0 0 4", "--construction", "roof", "--raw"))

    def changed(self, name, old="\nboard\n", new="\n// a copy\nboard\n"):
        text = (ROOT / "reductions" / "constructions" / f"{name}.construction").read_text()
        self.assertIn(old, text)
        return self.write("copy.construction", text.replace(old, new))

    def test_no_status_outlives_a_broken_file(self):
        yes, no = "4 4 5 4 4 5", "4 4 4 4 4 6"
        for old, new, numbers, options in (("(OJO)*a", "(OLO)*a", yes, ""), ("(OJO)*a", "(OLO)*a", "4 4 5 " * 20, ""),
                                           ("T (I)*(", "O (I)*(", "4 4 5 " * 20, ""),
                                           ("( L ( (O)", "( J ( (O)", "4 4 5 " * 20, "--reservoir 2"),
                                           ("variant height", "variant height\nvariant rows 5*T+23", "4 4 5 " * 20, "--goal rows --reservoir 2"),
                                           ("tetrises 5*T/4+5", "tetrises 1", no, "--goal tetrises"),
                                           ("###.{####}*(s-1)###", "#.##{####}*(s-1)###", no, "--goal tetrises"),
                                           ("(O)*(2*s+3)", "(I)*(2*s+3)", no, "--goal rows --reservoir 2"),
                                           ("{####}*s####...  ", "{####}*s##.##..  ", no, "--reservoir 2")):
            self.assertIsNone(self.status(numbers, "--construction", self.changed("bhk", old, new), *options.split()), new)
        refusal = self.hardtris("reduce", "-", "--construction", "copy.construction", "--goal", "rows", "--epsilon", "0.5", stdin=no, code=2)
        self.assertIn("may get under the board", refusal.stderr)

    def test_a_large_sat_has_a_play(self):
        for options in ("dhl", "bhk", "roof", "temprano", "dhl --goal pieces", "bhk --goal tetrises", "bhk --goal rows --reservoir 4",
                        "bhk --goal height --epsilon 0.5", "dhl --goal perfect --reservoir 0 --rotation srs"):
            self.assertEqual(self.status("4 4 5 " * 20, "--construction", *options.split()), "sat", options)
            self.assertTrue(self.play()["verified"])

    def test_a_copy_does_all_that_the_built_in_file_does(self):
        def outcome(construction, *arguments, stdin=""):
            done = self.hardtris(*arguments, "--construction", construction, stdin=stdin, code=(0, 1, 2))
            text = re.sub(r"meta source.*\n", "", done.stdout + done.stderr).replace(str(copy), name)
            return done.returncode, text.replace("copy.construction", name)

        choices = ["", "--raw", "--rotation srs", "--rotation nes --agility 2", "--agility hard-drop", "--reservoir 4", "--reservoir 3",
                   *(f"--goal {goal}" for goal in ("survive", "rows", "tetrises", "pieces", "height", "perfect")),
                   "--goal rows --epsilon 0.5", "--goal height --epsilon 0.1", "--without lock", "--without notches --goal tetrises", "--width 9"]
        for name in ("dhl", "bhk", "roof"):
            copy = self.changed(name)
            # A no takes dhl a second, for the audit.
            slow = [] if SANITIZED else ["--goal survive"]
            for numbers, tried in (("4 6 6 5 5 6", choices), ("5 5 5 5 5 7", slow if name == "dhl" else choices)):
                for options in tried:
                    self.assertEqual(*(outcome(file, "reduce", "-", *options.split(), stdin=numbers) for file in (name, copy)), (name, options))
            self.assertEqual(*(outcome(file, "audit", "--json") for file in (name, copy)))
            self.reduce("4 6 6 5 5 6", "--construction", copy)
            self.assertTrue(self.play()["verified"] and self.report("extract", "a.game", "a.cert")["triples"])

    def gap_holds(self, goal, epsilon, reservoir):
        """The bounds of docs/constructions.md, worked out again from the cells of the raw game of 2 2 2."""
        header, rows, pieces = self.expanded("2 2 2", "--raw", "--goal", goal, "--reservoir", 0)
        width, height = map(int, header["size"].split())
        vanishing = len(rows) - 1 + 4 * pieces.count("I") + 2 * sum(map(pieces.count, "JLSZT"))
        stays = "".join(rows[:-1]).count("#") - vanishing * width
        total, power = len(pieces) + reservoir * (width - 1) // 4, epsilon.denominator
        if goal == "height":
            return reservoir + 1 - (stays + 4 * total) // -(width - 1) > (2 - epsilon) * (len(rows) + reservoir)
        winning, losing = (len(rows) + reservoir, vanishing) if goal == "rows" else (total, ((height - 1) * (width - 1) - stays) // 4)
        return winning**power > losing**power * total ** (power - epsilon.numerator)

    def test_the_reservoir_is_the_least_that_gives_the_gap(self):
        cases = [(goal, epsilon) for goal in ("rows", "pieces", "height") for epsilon in ("0.9", "1/2", "0.123", "1e-2")]
        for goal, epsilon in cases + [("survive", None)]:
            done = self.reduce("2 2 2", "--raw", "--goal", goal, *(["--epsilon", epsilon] if epsilon else []))
            self.assertIn("in a losing one", done.stderr)
            reservoir = int(re.search(r"meta reservoir (\d+)", done.stdout)[1])
            holds = [self.gap_holds(goal, Fraction(epsilon or 1), rows) for rows in (reservoir - 2, reservoir)]
            self.assertEqual(holds, [False, True], (goal, epsilon))

    def test_certify_follows_given_groups(self):
        self.reduce("4 4 5 4 4 5")
        self.write("groups", "4 5 3 // 4+4+5\r\n\r\n1, 2, 6\r\n")
        self.play("--groups", "groups")
        self.assertEqual(self.hardtris("extract", "a.game", "a.cert").stdout, "3 4 5 // 5+4+4\n1 2 6 // 4+4+5\n")
        self.write("groups", self.hardtris("partition", "-", stdin="4 4 5 4 4 5", code=10).stdout)
        self.assertTrue(self.play("--groups", "groups", "--expand")["verified"])

    def test_wrong_groups_are_refused(self):
        self.reduce("4 4 5 4 4 5")
        for groups, message in (("1 2 4\n3 5 6", "1:1: the numbers at these positions sum to 12"), ("1 2 3\n4 4 5", "2:3: found position 4 again"),
                                ("1 2 3", "1:6: found 1 triples"), ("1 2 7", "1:5: found 7"), ("s UNSATISFIABLE", "1:1: this solver's output")):
            self.assertIn(message, self.hardtris("certify", "a.game", "--groups", "-", stdin=groups, code=2).stderr)

    def test_certify_says_why_there_is_no_play(self):
        for numbers, options, cause in (("4 4 4 4 4 6", [], "do not split"), ("2 2 2", ["--agility", "20g"], "no play for agility 20g")):
            self.reduce(numbers, *options)
            self.assertIn(cause, self.hardtris("certify", "a.game", "-o", "a.cert", code=1).stderr)
        text = self.reduce("2 2 2").stdout
        self.assertIn("piece sequence", self.hardtris("certify", "-", stdin=text.replace("Z", "S"), code=1).stderr)
        self.assertIn("not a reduced game", self.hardtris("certify", "-", stdin=re.sub("meta.*\n", "", text), code=1).stderr)
        self.assertFalse((self.folder / "a.cert").exists())

    def test_extract_from_buckets_that_are_not_triples(self):
        self.reduce("1 2 3 1 2 3", "--raw")
        tokens = self.hardtris("certify", "a.game", "--expand", "--groups", "-", stdin="1 2 3\n4 5 6").stdout.split()[3:-1]
        left, right, ending = tokens[:10], tokens[45:55], tokens[90:]
        numbers = zip((3, 4, 0, 0, 0, 5), [left] * 2 + [right] * 4)
        play = [token for a, bucket in numbers for token in bucket[:3] + bucket[3:8] * a + bucket[8:]]
        self.reduce("3 4 0 0 0 5", "--raw")
        done = self.hardtris("extract", "a.game", self.certificate(" ".join(play + ending)), code=1)
        self.assertEqual(sorted(done.stdout.splitlines()), ["1 2 // 3+4", "3 4 5 6 // 0+0+0+5"])
        self.assertIn("not triples", done.stderr)

    def test_extract_refuses_a_losing_play(self):
        self.reduce("2 2 2")
        self.assertIn("does not win", self.hardtris("extract", "a.game", self.certificate("I:!"), code=1).stderr)

    def test_options_that_do_not_go_together(self):
        for options, words in (("--construction roof --goal clear", "roof has no game with the goal clear"),
                               ("--reservoir 3", "--reservoir is 3, expected an even number"), ("--epsilon 0.5", "the goal clear has no gap for --epsilon"),
                               ("--raw", "T is 3, expected an even number"), ("--goal rows --epsilon 1", "between 0 and 1"), ("--goal rows5", "'rows5'"),
                               ("--goal tetrises --reservoir 2", "--goal tetrises and --reservoir do not go together"),
                               ("--without lock --goal pieces", "the reservoir of --goal pieces and --without lock do not go together"),
                               ("--without notches --reservoir 2", "--reservoir and --without notches do not go together"),
                               ("--without notches --goal rows --epsilon 0.5", "the reservoir of --epsilon and --without notches"),
                               ("--without lid", "expected lock or notches"), ("--construction narrow --goal rows --epsilon 0.5", "narrow has none")):
            done = self.hardtris("reduce", "-", *options.split(), stdin="1 1 1", code=2)
            self.assertIn(words, done.stderr)
            self.assertEqual((done.stdout, re.findall(r":\d+:\d+", done.stderr)), ("", []))
