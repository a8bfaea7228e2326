"""The layouts of a file of numbers: each is read as the instance that it means, or refused with the cause."""

import random
import re

from harness import CASES, CommandTest

FILES = CASES / "numbers"
SIX = [4, 4, 5, 3, 4, 6]
COLUMN = "4\n4\n5\n3\n4\n6\n"


def triplets(seed):
    chance = random.Random(seed)
    pairs = [(first := chance.randint(380, 490), chance.randint(250, (1000 - first) // 2)) for _ in range(5)]
    return [weight for first, second in pairs for weight in (first, second, 1000 - first - second)]


def or_library(*instances):
    return f"{len(instances)}\r\n" + "".join(
        f" t15_{i:02}\r\n 100.0 15 5\r\n" + "".join(f"{weight / 10}\r\n" for weight in weights) for i, weights in enumerate(instances))


def bpplib(weights):
    return f"{len(weights)}\r\n1000\r\n" + "".join(f"{weight}\r\n" for weight in weights)


def counted(weights):
    return f"{len(set(weights))}\r\n1000\r\n" + "".join(f"{weight}\t{weights.count(weight)}\r\n" for weight in dict.fromkeys(weights))


class Numbers(CommandTest):
    def read(self, text, *options):
        """The numbers, in order, and the notes."""
        done = self.hardtris("partition", "-", *options, stdin=text, code=10)
        placed = [pair for places, values in re.findall(r"v (.*) // (.*)", done.stdout) for pair in zip(places.split(), values.split("+"))]
        return [int(value) for _, value in sorted(placed, key=lambda pair: int(pair[0]))], done.stderr

    def test_the_sample_files(self):
        for name, numbers, note in (("title.txt", [4, 4, 5], "'Instance of 25 12 2026'"), ("numbered-headings.csv", [4, 4, 5] * 2, "'Size 1,"),
                                    ("weights-and-counts.txt", [5, 5, 4, 4, 4, 4], "BPPLIB"), ("bpplib.txt", [5, 5, 4, 4, 4, 4], "BPPLIB"),
                                    ("or-library.txt", [5, 5, 4, 4, 4, 4], "each times 10")):
            read, notes = self.read((FILES / name).read_text())
            self.assertEqual(read, numbers, name)
            self.assertIn(note, notes)
            self.assertIn("meta numbers " + " ".join(map(str, numbers)), self.hardtris("reduce", FILES / name).stdout)
        for name, message in (("row-dropped.csv", ":2:1: found '#N/A"), ("row-dropped-typo.txt", ":1:1: found 'l0'"), ("ids.csv", "'id,size'.*--column")):
            for command in ("partition", "reduce"):
                self.assertRegex(self.hardtris(command, FILES / name, code=2).stderr, message)
        self.assertEqual(self.read((FILES / "ids.csv").read_text(), "--column", "size")[0], [4, 4, 5] * 3)
        self.assertIn("meta numbers 4 4 5 4 4 5 4 4 5\n", self.hardtris("reduce", FILES / "ids.csv", "--column", 2).stdout)

    def test_titles_labels_and_headings(self):
        for text in ("The numbers are 4 4 5 3 4 6", "numbers: 4 4 5\n3 4 6", "mine = [4, 4, 5,\n 3, 4, 6]", "mine: 4 4 5 3 4 6\n13", "Test case 7\n4 4 5\n3 4 6",
                     "Saved 2026-12-25 10:30\n" + COLUMN, "Date: 25 12 2026\nsize\n" + COLUMN, "n = 6, s = 2, T = 13\n4 4 5 3 4 6", "a,b,c,d,e,f\n4,4,5,3,4,6",
                     "small,medium,large\n4,4,5\n3,4,6", "item 1;item 2;item 3\n4;4;5\n3;4;6", "Instance 7,,\nx,y,z\n4,4,5\n3,4,6", "Size 1 Size 2 Size 3\n4 4 5\n3 4 6",
                     "a = 4 4 5 3 4 6, T = 13", "6 13\n4 4 5 3 4 6", "t6\n13 6 2\n" + COLUMN):
            read, notes = self.read(text)
            self.assertEqual(read, SIX, text)
            self.assertIn("note: <stdin>", notes)
        self.assertEqual(self.read(COLUMN), (SIX, ""))

    def test_a_column(self):
        rows = [(f"item {i}", f"2026-01-0{i + 1}", size, "") for i, size in enumerate(SIX)]
        for delimiter, quote in ((",", ""), (";", '"'), ("\t", ""), (", ", '"')):
            lines = [delimiter.join(f"{quote}{cell}{quote}" for cell in row) for row in [("name", "date", "Net size", "remark"), *rows]]
            for column in ("net size", 3):
                self.assertEqual(self.read("Stock of 25 12 2026\nT=13\n\n" + "\n".join(lines), "--column", column)[0], SIX, (lines, column))
        self.assertEqual(self.read("1 4\n2 4\n3 5\n// Total 13\n", "--column", 2)[0], [4, 4, 5])
        self.assertEqual(self.read("name,size\nR&amp;D,4\nT,4\nU,5\n", "--column", 2)[0], [4, 4, 5])
        self.assertEqual(self.read("Net size\n4\n4\n5\n", "--column", "net size")[0], [4, 4, 5])
        self.assertEqual(self.read("1 4\n2 4\n3 6\n", "--column", "all")[0], [1, 4, 2, 4, 3, 6])
        self.assertEqual(self.read("a,b\n1,4\n2,4\n3,5\n4,\n", "--column", "b")[0], [4, 4, 5])

    def test_what_fits_two_layouts_or_none(self):
        for text, place, cause, *options in (
                ("x,4,6\n4,4,4", "1:1", "row of data"), ("a,b,c\nx,y,6\n4,4,4", "2:1", "row of data"), ("NaN\nNaN\nNaN\n4\n4\n5", "1:1", "row of data"),
                ("size\nl0\n13\n4\n4\n5", "2:1", "row of data"), ("Seeds 7 8 9\n4 4 5", "1:1", "row of data"), ("X: 1 1 7\nY: 4 4 4\nZ: 2 5 8", "2:1", "separate lists is another problem"),
                ("4\n13\n5\n4\n4\n4", "1:1", "two layouts.*no multiple of 3"), ("9\n13\n5\n4\n4\n4", "1:1", "cut short"),
                ("item,size\na,4\nb,4\nc,5\nd,4\ne,5\nGesamt,22", "7:8", "sum of the others", "--column", "size"),
                ("List: 4\n4\n5\n13", "1:1", "row of data"), ("size\n4\n4\n5\n4\n5\n22", "7:1", "sum of the others"), ("a,b,c\n4,4,5\n3,4,8\n7,8,13", "4:1", "sum of the others"),
                ("4,4,5,13\n3,4,6,13\n4,5,4,13", "1:7", "column is the sum"), (COLUMN + "Summe 26", "7:1", "a total"),
                ("size,count\n4,4\n5,2\n3,6", "1:1", "--column"), ("id year size\n7 2020 4\n9 2021 5\n8 2020 4", "1:1", "--column"), (",size\n0,4\n1,4\n2,5", "1:2", "--column"),
                ("101,4\n102,4\n103,5", "1:1", "row numbers"), ("1 4 4\n2 4 5\n3 5 4\n4 4 4", "1:1", "row numbers"), ("2 13\n5 2\n4 4", "1:1", "pairs.*--column"),
                ("4 4 5 3 4\n20", "2:1", "sum of the others"), ("a,b\n1,(4)\n2,4\n3,5", "2:4", "one whole number", "--column", "b"),
                ("a,b\n4,4\n5,3\n4,6", "2:1", "pairs"), ("4,5;4,5;5,5", "1:1", "decimal comma"), ("1\nt\n10 3 1\n3.25\n3.25\n3.5", "4:1", "fraction"),
                ("2\n14\n5 2\n4 4", "2:1", "sum to 26, expected 28"), ("7\n20\n9\n8\n7\n7\n6\n4\n1\n", "1:1", "BPPLIB"),
                ("a,b\n1,4\n2,\n3,5", "3:1", "empty cell", "--column", "b"), ("a,b\n1,4\n2,4,5\n3,5", "3:1", "3 cells", "--column", "b"),
                ("a,b\n1,x\n2,4\n3,5\n4,4", "2:3", "whole number", "--column", 2), ("a;b\n1;4,5\n", "2:3", "one whole number", "--column", 2),
                ("id,size\n1,4\n2,4\n3,5\n4,3\n5,3\nTotal,19", "7:1", "'Total'", "--column", 2), ("4;a\n5;b\n9;SUM:", "3:3", "'SUM'", "--column", 1),
                ("name,size\na,4\nb,4\nc,5\n", "5:1", "starts with a word.*--column"),
                ("a,b\n1,4\n", "1:1", "no column 'c'", "--column", "c"), ("a,a\n1,4\n", "1:3", "second column", "--column", "a"), (COLUMN, "1:1", "one instance", "--instance", 2)):
            self.assertRegex(self.hardtris("partition", "-", *options, stdin=text, code=2).stderr, f"^<stdin>:{place}: .*{cause}", text)
        self.assertIn("memory limit", self.hardtris("partition", "-", stdin=f"1\n3\n1 {3 * 10**20}\n", code=3).stderr)

    def test_a_header_is_never_read_as_sizes(self):
        for above in ("2 13", "13 2", "6 13", "2\n13", "2, 13"):
            for numbers in ("4 4 5 3 4 6\n", "4 4 5\n3 4 6\n", COLUMN):
                for below in ("13", "26"):
                    text = f"{above}\n{numbers}{below}\n"
                    self.assertRegex(self.hardtris("partition", "-", stdin=text, code=2).stderr, "^<stdin>:1:1: .*(header|BPPLIB)", text)
        for text in ("6 2 13\n4 4 5\n3 4 6", "2 13\n4 4 5 3 4 6", "2 13 4 4 5 3 4 6\n13", "1 13\n4 4 5\n13", "2 12\n4 4 5 3 4 8\n12"):
            self.assertIn("header", self.hardtris("partition", "-", stdin=text, code=2).stderr, text)
        self.hardtris("partition", "-", stdin="3 3 3\n1 1 1\n", code=20)
        self.hardtris("partition", "-", "--column", "all", stdin="2 13\n4 4 5 3 4 6\n13", code=20)

    def test_triplets_as_the_libraries_publish_them(self):
        instances = [triplets(seed) for seed in range(20)]
        weights = sorted(instances[3] * 2, reverse=True)
        self.assertEqual(self.read(bpplib(weights))[0], weights)
        self.assertEqual(self.read(counted(weights))[0], weights)
        self.assertRegex(self.hardtris("partition", "-", stdin=or_library(*instances), code=2).stderr, "20 instances.*'t15_00' to 't15_19'.*--instance")
        for name in ("t15_03", 4):
            self.assertEqual(self.read(or_library(*instances), "--instance", name)[0], instances[3])
        self.assertIn("none is 21", self.hardtris("partition", "-", "--instance", 21, stdin=or_library(*instances), code=2).stderr)

    def test_a_library_file_that_is_cut_short_gives_no_other_instance(self):
        weights = sorted(triplets(1), reverse=True)
        # BPPLIB's first few lines are a plain list too.
        for text, first in ((or_library(weights), 0), (counted(weights), 15), (bpplib(weights), 47)):
            for length in range(first, len(text.rstrip().removesuffix(".0"))):
                self.hardtris("partition", "-", stdin=text[:length], code=2)
