import os
import re
import signal
import subprocess

from harness import CASES, HARDTRIS, SANITIZED, CommandTest, table

ENGINES = ("search", "sat", "ilp")
KNOWN = table(CASES / "solve" / "expected.tsv")
HUGE = 10**30
# Far beyond any engine.
HARD = "size 10 12\nrotation srs\ngoal pieces 100000\nboard\npieces\n(SZ)*5000"


def case(row):
    return CASES / "solve" / f"{row['case']}.game"


class SolveTest(CommandTest):
    def solve_and_verify(self, game, *options):
        self.hardtris("verify", game, "-", stdin=self.hardtris("solve", game, *options, code=10).stdout)

    def reduced(self, numbers, *options):
        text = self.hardtris("reduce", "-", *options, stdin=numbers).stdout
        self.write("with-meta.game", text)
        return self.write("a.game", "".join(line for line in text.splitlines(True) if not line.startswith("meta")))

    def test_every_engine_gives_the_known_answers_and_optima(self):
        for engine in ENGINES:
            for row in KNOWN:
                with self.subTest(engine=engine, case=row["case"]):
                    if row["answer"] == "sat":
                        self.solve_and_verify(case(row), "--engine", engine)
                    else:
                        done = self.hardtris("solve", case(row), "--engine", engine, code=20)
                        self.assertEqual(done.stdout, "s UNSATISFIABLE\n")
                    if row["optimum"] != "-":
                        report = self.report("solve", case(row), "--engine", engine, "--optimize", code=30)
                        self.assertEqual(report["value"], int(row["optimum"]))

    def test_count_and_all_give_the_known_plays(self):
        for row in (row for row in KNOWN if row["count"] != "-"):
            with self.subTest(case=row["case"]):
                self.assertEqual(self.hardtris("count", case(row)).stdout, row["count"] + "\n")
                *plays, last = self.hardtris("solve", case(row), "--all", code=(10, 20)).stdout.splitlines()
                self.assertEqual((len(plays), len(set(plays))), (int(row["count"]),) * 2)
                self.assertEqual(last, "s SATISFIABLE" if plays else "s UNSATISFIABLE")
                for play in plays[:2]:
                    self.hardtris("verify", case(row), "-", stdin=play)

    def test_the_known_answers_under_other_rules(self):
        for row in table(CASES / "rules" / "solve.tsv"):
            with self.subTest(case=row["case"]):
                game = CASES / "rules" / f"{row['case']}.game"
                self.assertEqual(self.report("solve", game, code=(10, 20))["answer"], row["answer"])
                if row["count"] != "-":
                    self.assertEqual(self.hardtris("count", game).stdout, row["count"] + "\n")
                if row["optimum"] != "-":
                    self.assertEqual(self.report("solve", game, "--optimize", code=30)["value"], int(row["optimum"]))

    def test_the_published_placement_counts(self):
        for rotation, counts in (("srs", (17, 153, 5266, 188374, 3497187)), ("srs+", (17, 153, 5266, 188561, 3500883))):
            for depth, count in enumerate(counts, 1):
                game = self.game(f"size 10 40\nrotation {rotation}\ngoal survive\nboard\npieces\n{'IOLJS'[:depth]}")
                self.assertEqual(self.hardtris("count", game, "--threads", 1 + depth % 2).stdout, f"{count}\n")

    def test_plays_under_a_height_are_counted_and_listed(self):
        # Side by side in either order; any other play is four rows high.
        game = self.game("size 4 8\ngoal height 3\nboard\npieces\nOO")
        self.assertEqual(self.hardtris("count", game).stdout, "2\n")
        self.assertEqual(self.hardtris("solve", game, "--all", code=10).stdout, "v O:<! O:>!\nv O:>! O:<!\ns SATISFIABLE\n")

    def test_a_perfect_clear_may_stop_early_and_leave_a_piece_in_hold(self):
        body = "size 4 6\ngoal perfect 2\nboard\npieces\nOSOZZ"
        self.hardtris("solve", self.game(body), "--optimize", code=30)
        self.assertEqual(self.report("solve", self.game("hold yes\n" + body), code=10)["play"], "O:<! O:>!")
        self.hardtris("solve", self.game("size 4 6\ngoal perfect 0\nboard\n#...\npieces\nOO"), "--optimize", code=20)
        long = self.game("size 4 6\ngoal perfect 1\nboard\npieces\n(O)*2001")
        self.assertEqual(self.report("solve", long, "--optimize", code=30)["value"], 2000)

    def test_a_beginning_of_the_queue_may_end_with_a_piece_in_hold(self):
        # The I never enters, so no beginning can be played to its end. All but one piece can.
        head = "size 2 8\nhold yes\nboard\npieces\n"
        self.solve_and_verify(self.game(f"goal rows 400\n{head}I (O)*{HUGE}"))
        self.solve_and_verify(self.game(f"goal pieces 20000\n{head}I (O)*{HUGE}"))
        self.hardtris("solve", self.game(f"goal height 5\n{head}I OO I (O)*{HUGE}"), code=20)

    def test_the_cells_of_a_long_queue_are_counted_by_kind(self):
        head = "size 4 9010\npiece D 0,0 1,0\npiece V -2,0 -1,0 0,0 1,0 1,-1\nboard\n"
        # Fewer rows vanish than the stack has, since most of it is empty.
        self.solve_and_verify(self.game(head + "###.\n(....)*9000\npieces\nV (D)*17000"))
        self.hardtris("solve", self.game(head + f"pieces\nD (DD)*{HUGE}"), code=20)

    def test_a_count_may_have_any_size(self):
        # Of every three O's the last must take the middle, where they enter, and the others go either way round.
        game = self.game("size 6 2\nboard\npieces\n(OOO)*200")
        for threads in (1, 3):
            self.assertEqual(self.report("count", game, "--threads", threads), {"count": str(2**200)})

    def test_perfect_clears(self):
        for row in table(CASES / "perfect-clears.tsv"):
            game = self.game(f"size 10 8\nrotation srs\nboard\npieces\n{row['queue']}")
            for threads in (1, 2):
                report = self.report("solve", game, "--threads", threads, code=(10, 20))
                self.assertEqual(report["answer"], row["answer"], row["queue"])

    def test_the_triples_can_be_read_from_the_play_of_a_reduced_game(self):
        for numbers, construction in (("2 2 2", "dhl"), ("2 2 2 1 3 2", "dhl"), ("1 1 2", "bhk"), ("4 4 5 4 4 5", "roof")):
            game = self.reduced(numbers, "--raw", "--construction", construction)
            play = self.hardtris("solve", game, code=10).stdout
            groups = self.hardtris("extract", "with-meta.game", "-", stdin=play).stdout
            self.assertEqual(groups.count("//"), len(numbers.split()) // 3)

    def test_reduced_games_of_no_instances_are_refuted(self):
        for numbers, construction in (("3 3 3 3 3 5", "dhl"), ("5 5 5 5 5 7", "bhk"), ("4 4 4 4 4 6", "roof")):
            self.hardtris("solve", self.reduced(numbers, "--raw", "--construction", construction), "--threads", 2, code=20)

    def test_optimize_prints_each_improvement(self):
        game = self.game("size 5 6\ngoal height 1\nboard\npieces\nSZTOLJ")
        lines = self.hardtris("solve", game, "--optimize", code=30).stdout.splitlines()
        values = [int(line[2:]) for line in lines if line.startswith("o ")]
        self.assertEqual(values, sorted(set(values), reverse=True))
        self.assertEqual(lines[len(values)], "s OPTIMUM FOUND")
        self.assertEqual(self.report("verify", game, "-", stdin="\n".join(lines), code=1)["height"], values[-1])
        self.hardtris("solve", self.game("size 3 2\ngoal height 9\nboard\npieces\nI"), "--optimize", code=20)

    def test_an_enormous_sky_is_left_out(self):
        for agility in ("free", "1", "hard-drop", "20g"):
            with self.subTest(agility=agility):
                head = f"size 8 {10**6}\nagility {agility}\nboard\n"
                self.solve_and_verify(self.game(head + "######..\n######..\npieces\nO"))
                self.hardtris("solve", self.game(head.replace(str(10**6), str(HUGE)) + "pieces\nSSSS"), code=20)
        tuck = self.game(f"size 5 {HUGE}\ngoal rows 1\nboard\n#....\n....#\npieces\nLI")
        self.solve_and_verify(tuck)

    def test_an_enormous_queue_is_settled_by_its_beginning(self):
        for goal, size, piece, code in (("rows 4", f"4 {10**5}", "O", 10), ("tetrises 1", "4 8", "I", 10), ("pieces 50", "4 8", "O", 10),
                                        ("survive", "3 8", "O", 20), ("height 5", "5 99", "O", 20), ("tetrises 1", "5 8", "O", 20),
                                        ("clear", "7 99", "T", 20), ("tetrises 1", "4 8", "O", 0)):
            with self.subTest(goal=goal, size=size):
                game = self.game(f"size {size}\ngoal {goal}\nboard\npieces\n({piece})*{HUGE}")
                done = self.hardtris("solve", game, code=code)
                if code == 0:
                    self.assertRegex(done.stdout, r"^c .*needs about .* over the memory limit.*\ns UNKNOWN\n$")
        game = self.game(f"size 3 8\ngoal pieces 1\nboard\npieces\n(O)*{HUGE}")
        self.assertEqual(self.report("solve", game, "--optimize", code=30)["value"], 4)
        self.assertEqual(self.hardtris("count", self.game(f"size 3 8\ngoal survive\nboard\npieces\n(O)*{HUGE}")).stdout, "0\n")

    def test_a_wide_board(self):
        self.solve_and_verify(self.game("size 200 6\nboard\npieces\n(O)*100"))
        game = self.game("size 130 4\ngoal survive\nboard\npieces\nT")
        self.assertEqual(self.hardtris("count", game).stdout, f"{2 * 128 + 2 * 129}\n")

    def test_a_limit_gives_unknown_or_the_best_play_so_far(self):
        game = self.game(HARD.replace("pieces 100000", "survive"))
        done = self.hardtris("solve", game, "--time-limit", 0.1, "--threads", 2, "--memory-limit", "64M")
        self.assertEqual(done.stdout, "c the time limit was reached\ns UNKNOWN\n")
        self.assertIn("time limit", self.hardtris("count", game, "--time-limit", 0.1, code=3).stderr)
        self.assertIn("memory limit", self.report("solve", game, "--memory-limit", "100K")["cause"])
        self.assertTrue(self.hardtris("solve", game, "--all", "--time-limit", 0.1).stdout.endswith("s UNKNOWN\n"))

    def test_a_time_limit_ends_work_on_a_large_board(self):
        for body in ("size 65536 200\nrotation srs\nagility 9\nboard\npieces\n(TSZLJIO)*3",
                     "size 2000 2000\nagility 2\nboard\npieces\nTSZLJIO",
                     "size 10 100000010\nboard\n(#########.)*100000000\npieces\nIII",
                     f"size 40000 40010\nboard\n({'###.' * 10000})*40000\npieces\nTSZLJIO"):
            for command, codes in (("solve", (0, 10)), ("count", 3)):
                with self.subTest(command=command, body=body[:20]):
                    before = sum(os.times()[2:4])
                    self.hardtris(command, self.game("goal survive\n" + body), "--time-limit", 0.15, code=codes)
                    # Processor time, which a busy machine does not stretch. Without the polls it is 3 seconds or more.
                    self.assertLess(sum(os.times()[2:4]) - before, 2.5 if SANITIZED else 1.15)

    def test_a_kind_that_can_never_enter_gets_a_note(self):
        game = self.game("size 2 8\nboard\npieces\n(OI)*2 T")
        done = self.hardtris("solve", game, code=20)
        self.assertEqual(done.stdout, "s UNSATISFIABLE\n")
        self.assertEqual(re.findall(r"note: (an? .) can never enter this board", done.stderr), ["an I", "a T"])
        self.assertEqual(self.hardtris("count", game).stderr, done.stderr)
        self.assertIn("an O can never", self.hardtris("solve", self.game("size 9 1\nboard\npieces\nO"), code=20).stderr)
        self.assertEqual(self.hardtris("solve", self.game("size 2 2\nboard\npieces\nO"), code=10).stderr, "")

    def test_an_interrupt_leaves_the_best_play(self):
        game = self.game(HARD)
        with subprocess.Popen([HARDTRIS, "solve", game, "--optimize"], stdout=subprocess.PIPE, text=True) as process:
            first = process.stdout.readline()
            process.send_signal(signal.SIGINT)
            output = first + process.stdout.read()
        self.assertEqual(process.returncode, 10)
        self.assertIn("c interrupted\ns SATISFIABLE\n", output)
        best = [line for line in output.splitlines() if line.startswith("o ")][-1]
        self.assertEqual(self.report("verify", game, "-", stdin=output, code=1)["pieces"], int(best[2:]))

    def test_bad_usage(self):
        clear, rows = self.game("size 4 4\nboard\npieces\nI"), self.game("size 4 4\ngoal rows 1\nboard\npieces\nI", "b.game")
        for arguments, message in ((("solve", clear, "--engine", "x"), "unknown engine"), (("solve", clear, "--optimize"), "no number"),
                                   (("solve", clear, "--threads", 0), "threads"), (("solve", rows, "--all"), "clear or survive"),
                                   (("count", rows), "clear or survive"), (("solve", clear, "--all", "--split", 2), "cannot be used"),
                                   (("solve", clear, "--proof-cnf", "f"), "needs --proof"),
                                   (("solve", clear, "--engine", "search", "--proof", "p"), "need the sat engine")):
            self.assertIn(message, self.hardtris(*arguments, code=2).stderr)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["a.game", "b.game"])
