"""The skipping back end on games far too long to step through. Every count here follows from arithmetic."""

import re

from harness import CASES, CommandTest, table

N = 10**30


class Skipping(CommandTest):
    def check(self, game, certificate, reason=None, **counts):
        report = self.report("verify", self.game(game), self.certificate(certificate), code=1 if reason else 0)
        self.assertEqual(report["reason"], reason)
        self.assertEqual({name: int(report[name]) for name in counts}, counts)

    def test_known_cases(self):
        for row in table(CASES / "verify" / "expected.tsv"):
            files = [CASES / "verify" / f"{row['case']}.{kind}" for kind in ("game", "cert")]
            for backend in ("skipping", "both"):
                report = self.report("verify", *files, "--backend", backend, code=int(row["verdict"] != "verified"))
                self.assertEqual(report["reason"] or "verified", row["verdict"], row)
                for count in ("pieces", "rows", "tetrises", "height"):
                    self.assertEqual(report[count], int(row[count]), row)

    def test_a_board_that_recurs(self):
        for count in (N, 10**4000):
            self.check(f"size 4 6\nboard\npieces\nO (OOO)*{2 * count - 1} OO", f"(O:<! O:>!)*{3 * count}",
                       pieces=6 * count, rows=6 * count, height=2)

    def test_a_tower_meets_the_ceiling(self):
        game = f"size 4 {2 * N + 1}\ngoal survive\nboard\npieces\n(O)*{2 * N}"
        self.check(game, f"(O:!)*{2 * N}", "entry-blocked", pieces=N, height=2 * N)

    def test_a_shaft_with_counted_drops(self):
        game = f"size 4 {4 * N + 10}\nboard\n(#.##)*{4 * N}\npieces\n(I)*{N}"
        self.check(game, f"(I:v2cv{4 * N + 5})*{N}", pieces=N, tetrises=N, height=4 * N)
        self.check(game, f"(I:v2c!-{N}v{N})*{N}", pieces=N, tetrises=N)

    def test_a_drop_counted_from_a_rising_tower_runs_out_of_room(self):
        # The second piece touches all the rows where the first one stops, so they seem not to move.
        self.check(f"size 8 {N + 61}\ngoal survive\nboard\npieces\n(O)*200", f"(O:<3!-{N}! O:>3{'v3' * 30}!)*100",
                   "illegal-move", pieces=60)

    def test_a_wrong_piece_and_a_missing_one(self):
        certificate = f"(O:<! O:>!)*{N}"
        self.check(f"size 4 6\nboard\npieces\n(O)*{N + 7} T (O)*{N}", certificate, "wrong-piece", pieces=N + 7)
        self.check(f"size 4 6\nboard\npieces\n(O)*{2 * N - 1}", certificate, "too-many-pieces", pieces=2 * N - 1)
        self.check(f"size 4 6\nboard\npieces\n(O)*{2 * N + 1}", certificate, "goal-not-met", pieces=2 * N)

    def test_two_towers_at_one_speed_and_at_two(self):
        game = f"size 6 {8 * N}\ngoal survive\nboard\n(##....)*1000000\npieces\n(O)*%d"
        self.check(game % (2 * N), f"(O:<2! O:>2!)*{N}", height=2 * N + 10**6)
        self.check(game % (3 * N), f"(O:<2! O:>2! O:>2!)*{N}", height=4 * N)

    def test_long_repeats_inside_long_repeats(self):
        self.check(f"size 4 {2 * N + 4}\nboard\npieces\n((O)*{N + 1})*{2 * N} ", f"((O:<!)*{N} (O:>!)*{N} O:<! O:>!)*{N}",
                   rows=2 * N * (N + 1), height=2 * N)

    def test_deep_nesting(self):
        game, certificate, pieces = "OO", "O:<! O:>!", 2
        for _ in range(60):
            game, certificate, pieces = f"({game} I)*3", f"({certificate} I:!)*3", 3 * (pieces + 1)
        self.check(f"size 4 6\nboard\npieces\n{game}", certificate, pieces=pieces)

    def test_deep_repeats_of_two(self):
        certificate, tower = "O:<! O:>!", "O:!"
        for _ in range(60):
            certificate, tower = f"({certificate})*2 I:!", f"({tower})*2 O:!"
        game = "OO"
        for _ in range(60):
            game = f"({game})*2 I"
        self.check(f"size 4 6\nboard\npieces\n{game}", certificate, pieces=3 * 2**60 - 1)
        self.check(f"size 4 {N}\ngoal survive\nboard\npieces\n(O)*{2**61 - 1}", tower, height=2**62 - 2)

    def test_hold_under_repeats_that_do_not_line_up(self):
        game = "size 4 6\nhold yes\nboard\npieces\n%s"
        self.check(game % f"(IOO)*{2 * N}", f"(O:<! O:>! I:! I:! O:<! O:>!)*{N}", pieces=6 * N, rows=6 * N)
        self.check(game % f"I (O)*{2 * N}", f"(O:<! O:>!)*{N} I:!", pieces=2 * N + 1)
        self.check(game % f"(I (O)*{2 * N})*{N}", f"((O:<! O:>!)*{N} I:!)*{N}", pieces=N * (2 * N + 1))
        self.check(game % f"I (O)*{2 * N} I OO", f"(O:<! O:>!)*{N + 1} I:! I:!", "wrong-piece", pieces=2 * N)
        self.check(game % f"I (O)*{3 * N}", f"(O:<! O:>! I:!)*{N}", "wrong-piece", pieces=5)

    def test_distant_columns_of_a_wide_board(self):
        # Each second piece slides from the top of one tower to another, until a far cell is in its way.
        board = f"{'.' * 100}#{'.' * 99}\n({'.' * 200})*{2 * N}"
        self.check(f"size 200 {4 * N}\ngoal survive\nboard\n{board}\npieces\n(O)*{3 * N}", f"(O:<99! O:<99!>198!)*{N + 9}",
                   "illegal-move", pieces=2 * N - 1)
        # The rows beside a tower are full from some height on.
        board = f"(..{'#' * 198})*{N}\n(..{'#' * 197}.)*{N}"
        self.check(f"size 200 {4 * N}\ngoal survive\nboard\n{board}\npieces\n(O)*{N}", f"(O:<99!)*{N}", rows=N)

    def test_a_piece_that_climbs_in_the_open(self):
        kicks = "".join(f"kicks M {turn} {(turn + 1) % 4} 0,1\n" for turn in range(4))
        game = f"size 3 {N}\ngoal survive\npiece M 0,0\n{kicks}board\npieces\n(M)*{N // 2}"
        self.check(game, "M:!<c200000<!", "illegal-move", pieces=0)
        self.check(game, "M:!c200000!", "cycle", pieces=0)

    def test_a_board_of_nested_repeats_under_a_flat_certificate(self):
        rows = N * (N + 4)
        game = f"size 5 {rows + 10}\ngoal survive\nboard\n( (#..##)*{N} (#..#.)*4 )*{N}\npieces\n(O)*{rows // 2}"
        self.check(game, f"(O:!)*{rows // 2}", pieces=rows // 2, rows=N * N, height=rows)

    def test_what_resists_ends_at_a_limit(self):
        # The rows beside the tower follow a ruler sequence, which has no long period.
        board = "##..\n"
        for depth in range(60):
            board = f"(\n{board}{'#...' if depth % 2 else '.#..'}\n)*2\n"
        self.game(f"size 4 {N}\ngoal survive\nboard\n{board}pieces\n(O)*{2**59}")
        self.certificate(f"(O:>!)*{2**59}")
        done = self.hardtris("verify", "a.game", "a.cert", "--time-limit", "0.3", code=3)
        self.assertIn("time limit", done.stderr)
        done = self.hardtris("verify", "a.game", "a.cert", "--memory-limit", "1M", code=3)
        self.assertIn("memory limit", done.stderr)

    def test_an_unknown_back_end(self):
        done = self.hardtris("verify", self.game("size 4 4\nboard\npieces"), self.certificate(""), "--backend", "x", code=2)
        self.assertIn("direct, skipping or both", done.stderr)


class Reductions(CommandTest):
    def reduce_and_certify(self, triples, target, *options):
        self.hardtris("gen", "--triples", triples, "--target", target, "--groups", "groups", "-o", "a.3p")
        self.hardtris("reduce", "a.3p", *options, "-o", "a.game")
        return self.hardtris("certify", "a.game", "--groups", "groups").stdout

    def verify(self, certificate, code=0):
        return self.report("verify", "a.game", self.write("a.cert", certificate), code=code)

    def test_a_hundred_triples(self):
        report = self.verify(self.reduce_and_certify(100, 1000))
        self.assertEqual((report["pieces"], report["rows"]), (150451606, 1800022))
        self.assertGreater(report["skipped"], 0.99 * report["pieces"])

    def test_the_steps_grow_as_the_files_do(self):
        few, many = (self.verify(self.reduce_and_certify(triples, 1000)) for triples in (30, 300))
        self.assertLess(many["pieces"] - many["skipped"], 15 * (few["pieces"] - few["skipped"]))

    def test_thirty_digits_for_every_goal(self):
        for construction in ("dhl", "bhk"):
            for goal in ("clear", "survive", "rows", "tetrises", "pieces", "height"):
                self.verify(self.reduce_and_certify(3, N, "--construction", construction, "--goal", goal))
        self.verify(self.reduce_and_certify(3, N, "--construction", "roof"))
        self.verify(self.reduce_and_certify(3, N, "--goal", "rows", "--epsilon", "0.02", "--agility", "2"))

    def test_a_fault_on_a_wide_board_is_shown(self):
        certificate = self.reduce_and_certify(40, N)
        half = certificate.index("Z:", len(certificate) // 2)
        done = self.hardtris("verify", "a.game", self.write("a.cert", f"{certificate[:half]}Z:v2!<3{certificate[half + 2:]}"), code=1)
        self.assertIn("#", done.stdout)
        self.assertIn("more times", self.hardtris("show", "a.game", "a.cert", code=(0, 1)).stdout)

    def test_a_fault_deep_inside_is_found_at_its_piece(self):
        certificate = self.reduce_and_certify(3, N)
        fillers = list(re.finditer(r"\(([^()]*)\)\*(\d+)", certificate))[:9]
        filler = fillers[6]
        body, count = filler[1], int(filler[2])
        # A number a is I J O (J Z J J O)*a O O.
        before = sum(5 * int(earlier[2]) + 5 for earlier in fillers[:6]) + 3
        third = count // 3
        broken = body.replace("Z:", "Z:<999")
        for text, reason, pieces in ((f"({body})*{third} {broken} ({body})*{count - third - 1}", "illegal-move", 5 * third + 1),
                                     (f"({body})*{count + 1}", "wrong-piece", 5 * count),
                                     (f"({body})*{count - 1}", "wrong-piece", 5 * count - 5)):
            report = self.verify(certificate[:filler.start()] + text + certificate[filler.end():], code=1)
            self.assertEqual((report["reason"], int(report["pieces"])), (reason, before + pieces))
