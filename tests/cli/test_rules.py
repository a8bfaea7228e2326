from harness import CASES, CommandTest, table

RULES = CASES / "rules"


class Rules(CommandTest):
    def test_the_cases_on_both_back_ends(self):
        for case in table(RULES / "verify.tsv"):
            for backend in ("direct", "skipping"):
                report = self.report("verify", RULES / f"{case['case']}.game", RULES / f"{case['case']}.cert", "--backend", backend, code=(0, 1))
                found = [report["reason"] or "verified", *(str(report[key]) for key in ("pieces", "rows", "tetrises", "height"))]
                self.assertEqual(found, list(case.values())[1:], case["case"])

    def test_a_bad_table_is_refused_with_its_line(self):
        row = " ".join(f"{x},{y}" for y in (0, 1) for x in range(-4, 5))
        for lines, line, cause in (
                ("piece V 0,0\npiece v 0,0", 4, "second line for the kind V"), ("piece V 0,0 | 0,0 | 0,0", 3, "three orientations"),
                ("piece V 0,0|0,0|0,0|0,0|0,0", 3, "fifth orientation"), ("piece V 0,0 1,0 0,0", 3, "second time"), ("piece V 0,0 1,1", 3, "joined"),
                ("piece V 0,0 | 0,0 1,0", 3, "as in the first"), ("piece V 5,0", 3, "from -4 to 4"), (f"piece V {row}", 3, "17th cell"),
                ("piece V", 3, r"an offset \(as in 1,-2\)$"), ("piece V 0,x", 3, r"the y of an offset \(as in 1,-2\)$"), ("kicks T 0", 3, "after the turn$"),
                ("piece VW 0,0", 3, "one letter"), ("piece V 0 0", 3, "','"), ("kicks T 1 1 0,0", 3, "to itself"),
                ("kicks T 0 4 0,0", 3, "from 0 to 3"), ("kicks T 0 1", 3, "an offset"), ("kicks T 0 1" + " 0,0" * 33, 3, "more than 32 shifts"),
                ("kicks TJ 0 1 0,0\nkicks LJ 0 1 1,0", 4, "second list"), ("kicks TV 0 1 0,0\npiece W 0,0", 3, "no 'piece' line"),
                ("hold maybe", 3, "yes or no"), ("hold yes\nhold no", 4, "second 'hold'"), ("set hexominoes", 3, "pentominoes")):
            self.game(f"size 4 4\n{lines}\nboard\npieces")
            self.assertRegex(self.hardtris("show", "a.game", code=2).stderr, rf"^a.game:{line}:\d+: .*{cause}", lines)

    def test_the_last_of_many_kicks_is_tried(self):
        # Only the last shift leads to the hole in the bottom row.
        for count in (9, 12, 32):
            for last, wins in (("3,-2", True), ("3,-1", False)):
                self.game(f"size 4 3\ngoal rows 1\npiece M 0,0\nkicks M 0 1{' -4,0' * (count - 1)} {last}\nentry any\nboard\n.#.#\n#.##\n###.\npieces\nM")
                for engine in ("search", "sat", "ilp"):
                    self.hardtris("solve", "a.game", "--engine", engine, code=10 if wins else 20)
                self.hardtris("verify", "a.game", self.certificate("M:@0,0c"), "--backend", "both", code=0 if wins else 1)

    def placements(self, rules, pieces):
        return int(self.hardtris("count", self.game(f"size 9 9\ngoal survive\n{rules}\nboard\npieces\n{pieces}")).stdout.split()[-1])

    def test_the_sets_have_every_shape_once(self):
        # A shape that is w wide has 10 - w placements.
        self.assertEqual(self.placements("set dominoes", "D"), 17)
        self.assertEqual([self.placements("set trominoes", kind) for kind in "BC"], [16, 32])
        self.assertEqual(sum(self.placements("set pentominoes", kind) for kind in "FILNPTUVWXYZEJMQRS"), 630 - sum(self.pentomino_widths()))

    def pentomino_widths(self):
        shapes = {frozenset([(0, 0)])}
        for _ in range(4):
            grown = [shape | {(x + dx, y + dy)} for shape in shapes for x, y in shape for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)) if (x + dx, y + dy) not in shape]
            shapes = {frozenset((x - min(c[0] for c in shape), y - min(c[1] for c in shape)) for x, y in shape) for shape in grown}
        self.assertEqual(len(shapes), 63)
        return [1 + max(x for x, _ in shape) for shape in shapes]

    def test_end_closes_a_file_only_as_its_last_word(self):
        header = "size 3 9\npiece E 0,0\npiece N 0,0\npiece D 0,0\nboard\npieces\n"
        self.assertIn("queue of 7", self.hardtris("show", self.game(header + "END end E")).stdout)
        self.assertIn("cut short", self.hardtris("show", self.write("a.game", f"hardtris game 1\n{header}DEND\n"), code=2).stderr)

    def test_entry_marks(self):
        for rules, token, reason in (("entry any", "I:@1,0!", None), ("entry any", "I:!", "illegal-move"), ("", "I:@0,0!", "illegal-move"), ("entry any", "O:", "wrong-piece"),
                                     ("entry any", "I:@0,1!", "entry-blocked"), ("entry any", f"I:@1,{10**30}", "entry-blocked")):
            self.game(f"size 4 5\ngoal survive\n{rules}\nboard\npieces\nI")
            self.certificate(token)
            self.assertEqual(self.report("verify", "a.game", "a.cert", "--backend", "both", code=int(bool(reason)))["reason"], reason, token)
        self.assertIn("0 to 3", self.hardtris("verify", "a.game", self.certificate("I:@4,0!"), code=2).stderr)

    def test_empty_rows_at_the_top_of_a_repeat_are_no_part_of_the_height(self):
        self.game("size 2 30\ngoal survive\nboard\n( ( .. )*2 ( .. #. )*2 )*3\npieces")
        self.assertEqual(self.report("verify", "a.game", self.certificate(""), "--backend", "both")["height"], 15)
