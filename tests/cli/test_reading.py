"""Files as people save them, and broken ones."""

import re

from harness import CommandTest

GAME = "hardtris game 1\nsize 6 8\nrotation srs\ngoal clear\nboard\n( ##.... )*2\npieces\nOO\nend\n"
CERTIFICATE = "hardtris certificate 1\nO:! O:>2!\nend\n"
INSTANCE = "hardtris 3partition 1\ntarget 13\nnumbers 4 4 5 3 4 6\nend\n"
GROUPS = "s SATISFIABLE\nv 1 2 3 // 4+4+5\nv 4 5 6 // 3+4+6\n"


def as_saved(text):
    yield from (text.replace("\n", end).encode() for end in ("\r\n", "\r", "\n\n", " \t\n", " // naïve\n"))
    yield from (text.replace(" ", space).encode() for space in ("\t", "\u00a0", "   "))
    yield from (text.encode(encoding) for encoding in ("utf-8-sig", "utf-16"))
    yield ("\ufeff" + text).encode("utf-16-be")
    yield ("// café\n" + text).encode("cp1252")
    yield from (changed.encode() for changed in (text.upper(), text.lower(), text.rstrip()))


class Reading(CommandTest):
    def test_every_format_as_people_save_it(self):
        self.write("a.game", GAME)
        self.write("a.cert", CERTIFICATE)
        self.hardtris("reduce", "-", "-o", "reduced.game", stdin=INSTANCE)
        reduced = (self.folder / "reduced.game").read_text()
        for text, command in ((GAME, ["verify", "saved", "a.cert"]), (CERTIFICATE, ["verify", "a.game", "saved"]),
                              (INSTANCE, ["reduce", "saved"]), ("T=13\n4 4 5\n3 4 6\n", ["reduce", "saved"]), (reduced, ["certify", "saved"]),
                              (GROUPS, ["certify", "reduced.game", "--groups", "saved"]),
                              ("c hello\ns SATISFIABLE\nv O:!\nv O:>2!\n", ["verify", "a.game", "saved"])):
            self.write("saved", text)
            expected = self.hardtris(*command).stdout
            for saved in as_saved(text):
                self.write("saved", saved)
                self.assertEqual(self.hardtris(*command).stdout, expected, saved)

    def test_every_form_of_a_list(self):
        column = "4\n4\n5\n3\n4\n6\n"
        for text in ("4 4 5 3 4 6", "[4, 4, 5, 3, 4, 6]", "{4;4;5;3;4;6}", "(4,4,5),(3,4,6)", "4,4,5,3,4,6,,\r\n", column,
                     "T=13\n" + column, "T = 13; 4 4 5 3 4 6", column + "target 13", "13\n" + column, column + "13", "13\n4 4 5 3 4 6",
                     "4 4 5 3 4 6\n13\n", "Numbers\n" + column, '"size"\n' + re.sub(r"(\d)", r'"\1"', column), "a1,a2,a3,a4,a5,a6\n4,4,5,3,4,6",
                     "numbers,4,4,5,3,4,6", "Instance 7\n\nvalue\n" + column, "a = [4, 4, 5, 3, 4, 6]", "sep=;\n4;4;5;3;4;6",
                     column.replace("\n", ".0\n"), "# mine\n4 4 5 3 4 6", "|||| |||| ||||| ||| |||| ||||||",
                     "hardtris 3partition 1\nnumbers 4 4 5\n3 4 6\ntarget 13\nend"):
            self.assertEqual(self.hardtris("partition", "-", stdin=text, code=10).stdout, GROUPS, text)
        self.assertEqual(self.hardtris("partition", "-", "--unary", stdin="1111 1111 11111 111 1111 111111", code=10).stdout, GROUPS)
        self.assertIn("1000+2000+3500", self.hardtris("partition", "-", stdin='"1,000"\n"2,000"\n"3,500"\n', code=10).stdout)
        self.assertIn("250+300+450", self.hardtris("partition", "-", stdin="250,300,450\n" * 3, code=10).stdout)

    def check_refusals(self, command, cases):
        for text, place, cause in cases:
            self.write("bad", text)
            self.write("out", "old")
            message = self.hardtris(*command, "-o", "out", code=2).stderr
            self.assertTrue(message.startswith(f"bad:{place}: ") and cause in message, (text[:80], message))
            self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual([path.name for path in self.folder.glob(".*")], [])

    def test_broken_and_ambiguous_lists(self):
        self.check_refusals(["reduce", "bad"], (
            ("", "1:1", "no numbers"), ("4 4 5 4", "1:7", "multiple of 3"), ("4 4 -5", "1:5", "negative"), ("4 4.5 5", "1:3", "fraction"),
            ("1E+30 1 1", "1:1", "exponent"), ("4 4 5 4 4 6", "1:1", "sum to 27"), ("T=14\n4 4 5 4 4 5", "1:3", "sum to 26, expected 28"),
            ("4 4 x", "1:5", "whole number"), ("size\n#N/A\n4\n5", "2:1", "taken for a heading"), ("4 4 5".encode("utf-16-le"), "1:2", "byte order mark"),
            ("1,234 2,345 3,456", "1:1", "thousands"), ("1 000\n2 000\n3 000", "1:1", "thousands"),
            ("0,4\n1,4\n2,5\n", "1:1", "row numbers"), ("4,0\n4,0\n5,0", "1:1", "decimal comma"), ("6\n0\n0\n6", "1:1", "first number or the last"),
            ("1 1 " + "1" * 10001, "1:5", "10,000 digits"), (INSTANCE.replace("end", ""), "5:1", "cut short"), (GAME, "1:10", "3partition")))

    def test_broken_games(self):
        self.check_refusals(["show", "bad"], [(GAME.replace(old, new), place, cause) for old, new, place, cause in (
            ("game 1", "game 2", "1:15", "newer hardtris"), ("6 8", "65537 8", "2:6", "65536"), ("6 8", "6 1", "6:1", "at most 1"),
            ("size 6 8\n", "", "4:1", "size"), ("srs", "arika", "3:10", "instant, srs, srs+ or nes"), ("clear", "rows", "4:10", "number"),
            ("goal clear", "size 6 8", "4:1", "second 'size'"), ("##....", "##...", "6:3", "5 cells"), ("##....", "##.x..", "6:6", "'#'"),
            ("##....", "######", "6:3", "full row"), (")*2", ")", "6:11", "'*'"),
            (" )*2", "", "6:1", "never closed"), ("OO", "OX", "8:2", "a piece"), ("OO", "(" * 65, "8:65", "limit of 64"), ("OO", "O)*2", "8:2", "'('"),
            ("end\n", "", "9:1", "cut short"), ("end\n", "end\nO", "10:1", "nothing after"), ("OO", "O\0", "8:2", "binary"))])

    def test_broken_certificates(self):
        self.write("a.game", GAME)
        self.check_refusals(["verify", "a.game", "bad"], [(CERTIFICATE.replace(old, new), place, cause) for old, new, place, cause in (
            ("O:! ", "O! ", "2:2", "':'"), (">2", ">0", "2:8", "1 or more"), (">2", "x", "2:7", "a move"), ("2!", "2!-", "2:11", "number of rows"),
            ("2!", "2!3", "2:10", "a move"), ("end\n", "", "3:1", "cut short"), ("certificate", "game", "1:10", "certificate"))]
            + [("c no\ns UNSATISFIABLE\n", "2:1", "no answer")])

    def test_empty_rows_on_top_and_empty_repeats(self):
        game = self.game(f"size 6 {10**30}\nboard\n( ...... )*{10**29} ( ###### )*0 ( ##.... )*2\npieces\n(()*{10**30} (I)*0)*{10**30} OO")
        report = self.report("verify", game, self.write("a.cert", CERTIFICATE))
        self.assertEqual((report["verified"], report["height"]), (True, 2))
