"""`chance`, `duel`, and queues that repeat."""

from itertools import permutations, product

from harness import CASES, ROOT, CommandTest, table

N = 10**21
KINDS = "IOTJLSZ"


def endless_cases(question):
    for row in table(CASES / "endless.tsv"):
        if row["question"] == question:
            rules = row["rules"].strip("-").replace(",", "\n")
            yield row, f"size {row['width']} {row['height']}\nrotation {row['rotation']}\nagility {row['agility']}\n{rules}\n"


class Chance(CommandTest):
    def queues(self, pattern):
        game = self.game("size 1 1\ngoal survive\npiece P 0,0 1,0\nboard\npieces")
        fraction, *lost = self.hardtris("chance", game, "--queues", pattern, "--lost").stdout.split()
        self.assertEqual(fraction, f"0/{len(lost)}")
        return sorted(lost)

    def test_patterns(self):
        def joined(queues):
            return sorted({"".join(queue) for queue in queues})

        for pattern, queues in (
                ("T", ["T"]), ("t, [szl] I", product("T", "SZL", "I")), ("[^TI]", "OJLSZ"), ("*P2", permutations(KINDS, 2)),
                ("[SZL]!*", (a + (b,) for a in permutations("SZL") for b in KINDS)), ("[SZ]p", ["SP", "ZP"]),
                ("[^IOTJ]p2[SZ]p2", (a + b for a in permutations("LSZ", 2) for b in permutations("SZ"))),
                ("*p2;**;T;;T;", [*product(KINDS, KINDS), "T"])):
            self.assertEqual(self.queues(pattern), joined(queues), pattern)
        self.assertEqual(self.queues(self.write("lines", "\ufeff# mine\r\nT,I\r\n\r\n[TO]I // two\r\n")), ["OI", "TI"])

    def test_a_name_that_is_also_a_pattern(self):
        (self.folder / "T").mkdir()
        self.assertEqual(self.queues("T"), ["T"])
        self.write("list", "O")
        self.assertEqual((self.queues("list"), self.queues("list;")), (["O"], ["LIST"]))
        self.assertIn("the file list", self.hardtris("chance", "a.game", "--queues", "list").stderr)

    def test_bad_patterns(self):
        game = self.game("size 4 4\nboard\npieces")
        for pattern, message in (("[SZS]", ":1:4: S is repeated"), ("[SZ]p3", "1 to 2"), ("*p0", "1 to 7"), ("*p7*p7*", "10^8"),
                                 ("X", "no piece X"), ("[SZ", "']'"), ("[]", "empty"), ("[^IOTJLSZ]", "empty"), (";", "a pattern"),
                                 ("T!", "'!'"), ("T" * 1001, "1000 pieces"), ("missing.txt", "cannot open")):
            self.assertIn(message, self.hardtris("chance", game, "--queues", pattern, code=2).stderr, pattern)
        self.assertIn("--queues", self.hardtris("chance", game, code=2).stderr)

    def test_each_queue_is_as_solve_finds_it(self):
        head = "size 4 6\nrotation srs\nhold yes\ngoal perfect 2\nboard\n#...\n###.\npieces\n"
        report = self.report("chance", self.game(head), "--queues", "*p2", "--lost")
        for queue in map("".join, permutations(KINDS, 2)):
            self.hardtris("solve", self.game(head + queue), code=20 if queue in report["lost"] else 10)
        self.assertEqual((report["won"] + len(report["lost"]), report["total"]), (42, 42))
        self.assertTrue(report["won"] and report["lost"])

    def test_threads_give_the_same_list(self):
        game = self.game("size 5 7\nrotation srs\nhold yes\ngoal perfect 4\nboard\npieces")
        one, three = (self.hardtris("chance", game, "--queues", "*p5", "--lost", "--threads", n).stdout for n in (1, 3))
        self.assertEqual(one, three)
        self.assertTrue(1 < len(one.split()) < 2520)

    def test_a_limit_gives_no_fraction(self):
        game = self.game("size 10 8\nrotation srs\nboard\npieces")
        self.assertEqual(self.hardtris("chance", game, "--queues", "*p7*p3", "--time-limit", 0.1, "--threads", 2, code=3).stdout, "")


class Duel(CommandTest):
    def test_known_cases_and_their_strategies(self):
        for row, head in endless_cases("duel"):
            duel = ("duel", self.game(head + "goal survive\nboard\npieces"), "--kinds", row["kinds"], "--preview", row["preview"])
            wins = row["pieces"] == "endless"
            self.assertEqual(self.hardtris(*duel, "--strategy", "s", code=10 if wins else 20).stdout,
                             "s SATISFIABLE\n" if wins else f"o {row['pieces']}\ns UNSATISFIABLE\n", row)
            report = self.report(*duel, "--check", "s")
            self.assertEqual((report["for"], report["most"]), ("player", None) if wins else ("adversary", int(row["pieces"])))

    def check(self, side, entries, code, kinds="O", size="4 4"):
        game = self.game(f"size {size}\ngoal survive\nboard\npieces")
        strategy = self.write("s", f"hardtris strategy 1\nfor {side}\n{entries}\nend\n")
        done = self.hardtris("duel", game, "--kinds", kinds, "--check", strategy, code=code)
        return done.stdout + done.stderr

    def test_a_changed_strategy_fails_unless_it_still_wins(self):
        left, right = "O 0,0 1,0 0,1 1,1", "O 2,0 3,0 2,1 3,1"
        self.check("player", f"- O {left}\n##../##.. o {right}", 0)
        self.check("player", f"- O {right}\n..##/..## O {left}\n##../##.. O {left}", 0)
        self.assertIn("..##/..## O, which has no entry", self.check("player", f"- O {right}\n##../##.. O {right}", 1))
        self.assertIn("line 4", self.check("player", f"- O {left}\n##../##.. O {left}", 1))
        self.assertIn("line 3", self.check("player", "- O O 0,1 1,1 0,2 1,2", 1))
        self.assertIn("may not be played", self.check("player", "- O I 0,0 1,0 2,0 3,0", 1))
        self.assertIn("- I,", self.check("player", f"- O {left}\n##../##.. O {right}", 1, kinds="OI"))
        self.assertIn("for ever", self.check("adversary", "- - I", 1, kinds="I", size="4 1"))
        self.assertIn("at most 0", self.check("adversary", "- - O", 0, kinds="IO", size="4 1"))
        self.assertIn("no such kind", self.check("adversary", "- - O", 1, kinds="I", size="4 1"))
        self.assertIn("s:4:1: the same board", self.check("adversary", "- - O\n- - I", 2))
        self.assertIn("s:3:", self.check("player", "- O O 0 0", 2))

    def test_a_strategy_cut_at_any_byte_gives_no_verdict(self):
        duel = ("duel", self.game("size 4 4\ngoal survive\nboard\npieces"), "--kinds", "O")
        self.hardtris(*duel, "--strategy", "s", code=10)
        whole = (self.folder / "s").read_bytes()
        for length in range(len(whole) - 1):
            self.hardtris(*duel, "--check", self.write("cut", whole[:length]), code=2)

    def test_stored_strategies(self):
        stored = ROOT / "tests" / "released" / "2" / "queues"
        for kinds, name in (("O", "player"), ("JL", "adversary")):
            self.assertEqual(self.report("duel", stored / "duel.game", "--kinds", kinds, "--check", stored / f"{name}.strategy")["for"], name)

    def test_rows_and_high_boards(self):
        for size, kinds, rows, code in ((f"8 {N}", "IO", N, 10), ("5 6", "O", 1, 20), ("20 20", "S", N, 10), ("6 6", "SZ", N, 20)):
            game = self.game(f"size {size}\ngoal rows {rows}\nboard\npieces\nT")
            self.assertNotIn("o ", self.hardtris("duel", game, "--kinds", kinds, code=code).stdout)

    def test_bad_questions_and_limits(self):
        done = self.hardtris("duel", self.game("size 4 4\nboard\npieces"), "--kinds", "O", code=2)
        self.assertIn("survive or rows", done.stderr)
        game = self.game("size 10 20\ngoal survive\nboard\npieces")
        for kinds in ("X", "", "S1"):
            self.assertIn("--kinds", self.hardtris("duel", game, "--kinds", kinds, code=2).stderr)
        for limit in (("--time-limit", 0.1), ("--memory-limit", "1M")):
            done = self.hardtris("duel", game, "--kinds", "SZ", "--strategy", "s", *limit)
            self.assertTrue(done.stdout.endswith("s UNKNOWN\n"))
            self.assertFalse((self.folder / "s").exists())


class Repeats(CommandTest):
    def solve(self, body, code, *options):
        answer = self.hardtris("solve", self.game(body), *options, code=code).stdout
        if code != 20:
            self.assertIn(self.report("verify", "a.game", self.write("a.out", answer), code=(0, 1))["reason"],
                          (None, "goal-not-met") if options else (None,))
        return answer

    def test_known_cases(self):
        for row, head in endless_cases("repeat"):
            rest = f"board\npieces\n({row['kinds']})*{N}"
            is_endless = row["pieces"] == "endless"
            self.solve(f"{head}goal survive\n{rest}", 10 if is_endless else 20)
            most = N * len(row["kinds"]) if is_endless else row["pieces"]
            self.assertIn(f"o {most}\ns OPTIMUM", self.solve(f"{head}goal pieces 1\n{rest}", 30, "--optimize"))

    def test_every_goal(self):
        for goal, pieces, code in (
                ("survive", f"(SZ)*{N}", 10), (f"rows {2 * N - 2}", f"(SZ)*{N}", 10), (f"rows {2 * N}", f"(SZ)*{N}", 20),
                (f"pieces {N + 1}", f"(SZ)*{N}", 10), ("clear", f"(SZ)*{N}", 20), ("height 2", f"(SZ)*{N}", 20),
                ("clear", f"I (O)*{2 * N} LL", 10), ("clear", f"I (O)*{2 * N + 1} I", 20), (f"perfect {N}", f"(O)*{N} (S)*{N}", 10),
                ("clear", f"((O)*{2 * N} I)*{N} JJ", 10)):
            self.solve(f"size 4 6\ngoal {goal}\nboard\npieces\n{pieces}", code)

    def test_nested_repeats(self):
        def nested(inner, around, depth):
            for _ in range(depth):
                inner = around.format(inner)
            return inner

        self.assertLess(len(self.solve("size 4 6\ngoal survive\nboard\npieces\n" + nested("O", "({})*10", 10), 10)), 200)
        for head, inner, around, depth, code in (
                ("goal clear", "O", "({})*3", 60, 20), ("goal clear", "OO", "({})*3", 60, 10), ("goal survive\nhold yes", "SZ", "({})*7", 30, 10),
                ("goal survive", "O", "({})*10 I", 30, 10), ("goal clear", "OO", "I ({})*10 LL", 20, 10),
                ("goal clear", "O", "({})*11 I", 30, 20), ("goal survive\nhold yes", "O", "({})*10 I", 12, 10)):
            with self.subTest((head, around)):
                self.assertLess(len(self.solve(f"size 4 6\n{head}\nboard\npieces\n{nested(inner, around, depth)}", code)), 10**6)

    def test_a_queue_that_kills_only_after_a_long_repeat(self):
        self.solve(f"size 4 3\ngoal survive\nboard\npieces\n(O)*{N} SSSSSS (O)*{N}", 20)

    def test_the_usual_board_and_a_very_high_one(self):
        self.solve(f"size 10 20\nrotation srs\nhold yes\ngoal survive\nboard\npieces\n(IOTJLSZ)*{N}", 10)
        self.solve(f"size 4 {N}\ngoal survive\nboard\npieces\n(SZ)*{N}", 10)

    def test_the_value_in_json(self):
        game = self.game(f"size 4 4\ngoal rows {N}\nboard\npieces\n(I)*{N}")
        self.assertEqual(int(self.report("solve", game, code=10)["value"]), N)
