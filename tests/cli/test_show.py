from harness import CommandTest


class Show(CommandTest):
    def test_long_repeats_are_folded_whether_or_not_the_file_has_them(self):
        expected = ["size 4 x 50, rotation instant, agility free, goal clear", "49 |....|"]
        for rows, pieces in (("(#... ##..)*20", "(I O)*30"), ("#... ##.. " * 20, "IO" * 30)):
            lines = self.hardtris("show", self.game(f"size 4 50\nboard\n{rows}\npieces\n{pieces}")).stdout.splitlines()
            self.assertEqual(lines[:2], expected)
            self.assertEqual(lines[11:], ["39 |#...|", "38 |##..|", "   : the 2 rows above, 19 more times", "   +----+", "queue of 60:", "  ( I O )*30"])

    def test_a_step_deep_in_an_enormous_play(self):
        self.game(f"size 3 {10**31}\ngoal survive\nboard\npieces\n(O)*{10**30}")
        self.certificate(f"(O:!)*{10**30}")
        lines = self.hardtris("show", "a.game", "a.cert", "--step", "1e20").stdout.splitlines()
        self.assertEqual([line.split() for line in lines if "|OO" in line], [[str(2 * 10**20 - i), "|OO.|"] for i in (1, 2)])
        self.assertLess(len(lines), 30)
        self.assertIn("no step", self.hardtris("show", "a.game", "a.cert", "--step", "1e31", code=2).stderr)

    def test_cells_as_json(self):
        self.game("size 4 6\nhold yes\nboard\n#...\n##..\npieces\nTOI")
        self.certificate("O:>! I:<9!")
        start, first, last = (self.report("show", "a.game", *more) for more in ([], ["a.cert", "--step", 1], ["a.cert"]))
        self.assertEqual([start[key] for key in ("width", "board", "placements", "queue")], [4, [[0, 0], [1, 0], [0, 1]], [], "TOI"])
        square = [{"piece": "O", "cells": [[2, 0], [3, 0], [2, 1], [3, 1]]}]
        self.assertEqual([first[key] for key in ("board", "placements", "queue", "reason")], [[[0, 0], [2, 0], [3, 0]], square, "TI", None])
        self.assertEqual(last, {**first, "reason": "illegal-move"})
        verdict = self.report("verify", "a.game", "a.cert", code=1)
        self.assertEqual((verdict["board"], verdict["placements"]), (first["board"], square))
        solved = self.report("solve", self.game("size 4 6\ngoal rows 1\nboard\n#...\n##..\npieces\nO"), code=10)
        self.assertEqual((solved["board"], solved["placements"]), (first["board"], square))

    def test_only_a_list_that_is_too_long_is_null(self):
        for width, rows, tokens, expected in ((2, 40, 10**20, (40, None)), (2, 5, 10**20, (5, None)), (3, 0, 10**20, (None, None)), (2, 10**20, 1, (None, 1))):
            self.game(f"size {width} {10**21}\ngoal survive\nboard\n(#{'.' * (width - 1)})*{rows}\npieces\n(O)*{tokens}")
            self.certificate(f"(O:!)*{tokens}")
            for command in ("verify", "show"):
                report = self.report(command, "a.game", "a.cert")
                self.assertEqual(tuple(report[key] and len(report[key]) for key in ("board", "placements")), expected)
        self.assertEqual(report["placements"][0]["cells"][0], [0, str(10**20)])

    def test_colour_only_when_asked_or_on_a_terminal(self):
        game = self.game("size 4 4\nmeta note \x1b[2J\nboard\n#...\npieces\nT")
        self.assertNotIn("\x1b", self.hardtris("show", game).stdout)
        coloured = self.hardtris("show", game, "--colour", "always").stdout
        self.assertIn("\x1b[38;5;135mT", coloured)
        self.assertNotIn("\x1b[2J", coloured)

    def test_the_recorded_status_is_shown_only_on_request(self):
        game = self.game("size 4 4\nmeta Status unsat\nmeta note mine\nboard\npieces\nT")
        for command in (("show", game), ("show", game, self.certificate("T:!")), ("render", game, "--format", "html")):
            with self.subTest(command):
                plain = self.hardtris(*command).stdout
                self.assertIn("mine", plain)
                self.assertNotIn("unsat", plain)
                self.assertIn("unsat", self.hardtris(*command, "--status").stdout)

    def test_own_kinds_are_drawn_in_each_orientation(self):
        game = self.game("size 3 4\npiece V 0,0 1,0 0,1\nentry any\nboard\n#..\n...\npieces\nVO")
        self.assertEqual(self.hardtris("show", game).stdout.splitlines()[:9], [
            "size 3 x 4, rotation instant, agility free, goal clear, own pieces or kicks, entry any", "piece V:",
            "  .V.  ...  ...  .V.", "  .VV  .VV  VV.  VV.", "  ...  .V.  .V.  ...", "3 |...|", "2 |...|", "1 |#..|", "0 |...|"])
        self.assertIn("1 |#V.|\n0 |.VV|", self.hardtris("show", game, self.certificate("V:@0,1!")).stdout)

    def test_the_held_piece_leads_the_queue(self):
        self.game(f"size 4 6\nhold yes\nboard\npieces\nZ (O)*{10**30} T")
        self.certificate(f"(O:<! O:>!)*{10**30 // 2} Z:!")
        for step, queue in ((10**30 - 1, "queue of 3: Z O T"), (10**30, "queue of 2: Z T"), (10**30 + 1, "queue of 1: T")):
            self.assertIn(queue, self.hardtris("show", "a.game", "a.cert", "--step", step).stdout.splitlines())

    def test_a_construction_has_one_round_of_each_repeat(self):
        text = "hardtris construction 1\noptional lid\nsky 5+0*T\nboard\n(#{.#}*s.)*(lid*(2*T-(s-1))+(1-lid)*T)\n(#{##}*(s-1)##.)*2\npieces\nT each(J (O)*a) (I)*(T/2*s)\nend\n"
        self.assertEqual(self.hardtris("show", "-", stdin=text).stdout.splitlines(), [
            "|....|   ] sky * 5",
            "|#.#.|   ] 1 row * (2T-(s-1))   <- well, in column 3",
            "  ^^ bucket * s",
            "|#####.|",
            "|#####.|",
            "  ^^ * (s-1)",
            "",
            "There are 3s numbers with the sum sT.",
            "Rotation instant, agility free, goal clear.",
            "First:",
            "           T",
            "For each number a:",
            "  opening  J",
            "  filler   ( O ) * a",
            "After the numbers:",
            "           ( I ) * T/2*s"])
        self.assertIn("bucket * s", self.hardtris("show", "narrow").stdout)
        self.assertIn("is a construction", self.hardtris("show", "narrow", "--json", code=2).stderr)
        self.assertIn("<stdin>:3:", self.hardtris("show", "-", stdin=text.replace("sky 5", "sky x"), code=2).stderr)
