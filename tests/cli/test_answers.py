"""The formats of formulas, and the answers of outside solvers: real ones, and lies."""

import gzip
import lzma
import re
import subprocess

from bench_harness import is_installed
from harness import CASES, ROOT, CommandTest

STORED = ROOT / "tests" / "released" / "2" / "answers"
YES, NO = STORED / "yes.game", STORED / "no.game"
SAT4J = "java -jar /usr/share/java/org.ow2.sat4j"
SCIP = "scip -q -c 'read {} optimize write solution answer quit'"
# By the name of the stored answer, which ends with the format.
SOLVERS = {
    "picosat-cnf": "picosat {} > answer",
    "cadical-cnf": "cadical -q {} > answer",
    "kissat-cnf": "kissat -q {} > answer",
    "cryptominisat-cnf": "cryptominisat5 --verb 0 {} > answer",
    "z3-cnf": "z3 {} > answer",
    "z3-wcnf": "z3 -model {} > answer",
    "z3-opb": "z3 -model {} > answer",
    "clasp-wcnf": "clasp {} > answer",
    "clasp-opb": "clasp {} > answer",
    "sat4j-cnf": SAT4J + ".core.jar {} > answer",
    "sat4j-wcnf": SAT4J + ".maxsat.jar {} > answer",
    "sat4j-opb": SAT4J + ".pb.jar {} > answer",
    "minisat+-opb": "minisat+ {} > answer",
    "glpsol-lp": "glpsol --lp {} -w answer",
    "cbc-mps": "cbc {} solve solution answer",
    "highs-mps": "highs {} --solution_file answer",
    "highs-sparse-lp": "highs {} --solution_file answer --options_file sparse",
    "scip-lp": SCIP,
    "scip-opb": SCIP,
    "scip-log-mps": "scip -f {} > answer",
}


def clauses_of(text):
    return [line.split()[:-1] for line in text.splitlines() if line[0] not in "cp"]


class Answers(CommandTest):
    def answer(self, name, game):
        form = name.split("-")[-1]
        optimize = ["--optimize"] * (game == YES and form != "cnf")
        self.hardtris("encode", game, "-o", f"a.{form}", "--format", "opb16" if name == "clasp-opb" else form, *optimize)
        self.write("sparse", "write_solution_style = 4\n")
        (self.folder / "answer").unlink(missing_ok=True)
        subprocess.run(SOLVERS[name].format(f"a.{form}"), shell=True, cwd=self.folder, capture_output=True, timeout=120, check=False)
        return (self.folder / "answer").read_text()

    def decode(self, answer, code, game=YES):
        return self.hardtris("decode", game, "-", stdin=answer, code=code)

    def test_every_installed_solver(self):
        for name in (name for name, command in SOLVERS.items() if is_installed(command)):
            with self.subTest(name):
                done = self.decode(self.answer(name, YES), 0)
                self.assertEqual(done.stderr, "")
                self.hardtris("verify", YES, "-", stdin=done.stdout)
                self.assertIn("unsatisfiable", self.decode(self.answer(name, NO), 1, NO).stderr)

    def test_the_stored_answer_of_every_solver(self):
        for name in SOLVERS:
            with self.subTest(name):
                self.hardtris("verify", YES, "-", stdin=self.hardtris("decode", YES, STORED / f"{name}.yes").stdout)
                self.assertIn("unsatisfiable", self.hardtris("decode", NO, STORED / f"{name}.no", code=1).stderr)

    def test_plain_lists_of_values(self):
        answer = self.answer("glpsol-lp", YES)
        rows, columns, cost = re.search(r"(?m)^s mip (\d+) (\d+) o (\d+)", answer).groups()
        values = re.findall(r"(?m)^j \d+ (\S+)", answer)
        named = [f"x{i} {value}\n" for i, value in enumerate(values, 1)]
        play = self.decode(answer, 0).stdout
        highs = (f"{columns} {rows} : Number of columns and rows for primal or dual solution or basis\n"
                 "T Primal solution\nF Dual solution\nF Basis\nColumns\n" + "".join(f"{value} \n" for value in values) + "Rows\n0 \n")
        table = ("Columns\n    Index Status  Lower  Upper  Primal  Dual  Type  Name\n"
                 + "".join(f"  {i}  0  1  {value}  Integer  x{i + 1}\n" for i, value in enumerate(values))
                 + f"Rows\n\nModel status: Optimal\n\nObjective value: {cost}\n")
        for text in (f"# Solution for model hardtris\n# Objective value = {cost}\n" + "".join(named), f"=obj= {cost}\n" + "".join(named),
                     f"=obj= {cost}\n" + "".join(line for line in reversed(named) if not line.endswith(" 0\n")), "".join(named), highs, table):
            with self.subTest(text[:30]):
                self.assertEqual(self.decode(text, 0).stdout, play)
                self.assertEqual(self.decode(text.replace("\n", "\r\n"), 0).stdout, play)
        self.assertIn("claims a cost of 77", self.decode("=obj= 77\n" + "".join(named), 1).stderr)
        self.assertIn("cut short", self.decode(f"# Objective value = {cost}\n" + "".join(named[:3]), 2).stderr)
        self.assertIn("expected a value from 0 to 1", self.decode(highs[:len(highs) // 2], 2).stderr)
        self.assertIn("such as x12", self.decode("=obj= 0\nx1 1\ncost 0\n", 2).stderr)
        self.assertIn("unsatisfiable", self.decode("=infeas=\n", 1, NO).stderr)

    def test_each_way_of_giving_up(self):
        stored = [path.read_text() for path in STORED.glob("*.unknown")]
        self.assertGreater(len(stored), 5)
        for answer in (*stored, "s INDETERMINATE\n", "timeout\n", "unknown\n", "c 5%\rs UNKNOWN\n",
                       "kissat: fatal error: out-of-memory allocating 8 bytes\n"):
            with self.subTest(answer[:60]):
                self.assertIn("without an answer", self.decode(answer, 1).stderr)

    def test_an_answer_after_a_carriage_return(self):
        self.decode("c 50%\r" + self.answer("picosat-cnf", YES), 0)

    def test_a_model_that_breaks_a_clause_is_refused(self):
        literals = [int(word) for line in re.findall(r"(?m)^v (.*)", self.answer("picosat-cnf", YES)) for word in line.split()][:-1]
        text = (self.folder / "a.cnf").read_text()
        clauses = [set(map(int, clause)) for clause in clauses_of(text)]
        play = max(map(int, re.findall(r"var (\d+) (?:row|column)\(", text)))
        lies = [literals[:play] + [-abs(literal) for literal in literals[play:]]]
        lies += [literals[:i] + [-literals[i]] + literals[i + 1:] for i in range(play + 32, len(literals), 9)]
        for lie in lies:
            broken = sum(clause.isdisjoint(lie) for clause in clauses)
            done = self.decode(f"s SATISFIABLE\nv {' '.join(map(str, lie))} 0\n", 1 if broken else 0)
            self.assertEqual(f"break {broken} of {len(clauses)} clauses" in done.stderr, broken > 0)

    def test_false_costs_and_broken_rows_are_refused(self):
        answer = self.answer("glpsol-lp", YES)
        cost = re.search(r"(?m)^s mip \d+ \d+ o (\d+)", answer)
        self.assertIn(f"cost of {int(cost[1]) + 1}, but they cost {cost[1]}",
                      self.decode(answer[:cost.start(1)] + str(int(cost[1]) + 1) + answer[cost.end(1):], 1).stderr)
        last = list(re.finditer(r"(?m)^j \d+ (1)$", answer))[-1]
        self.assertRegex(self.decode(answer[:last.start(1)] + "0" + answer[last.end(1):], 1).stderr, r"break \d+ of \d+ rows")
        if is_installed("clasp"):
            self.assertIn("claims a cost of 77", self.decode(re.sub(r"(?m)^o \d+", "o 77", self.answer("clasp-wcnf", YES)), 1).stderr)

    def test_an_answer_to_an_older_formula_says_what_was_checked(self):
        older = ROOT / "tests" / "released" / "1"
        self.assertIn("only the play was checked", self.hardtris("decode", older / "tiny.game", older / "picosat.model").stderr)


class Formats(CommandTest):
    def test_compression(self):
        game = CASES / "solve" / "27.game"
        for form in ("cnf", "opb", "mps"):
            plain = self.hardtris("encode", game, "--format", form).stdout
            for ending, module in (("gz", gzip), ("XZ", lzma)):
                self.hardtris("encode", game, "-o", f"a.{form}.{ending}")
                self.assertEqual(module.decompress((self.folder / f"a.{form}.{ending}").read_bytes()).decode(), plain)

    def test_the_first_line_of_opb_describes_the_rest(self):
        for game, *options in ((YES,), (YES, "--optimize"), (NO,), (self.game("size 4 4\nboard\n#...\npieces"),)):
            first, *lines = self.hardtris("encode", game, "--format", "opb", *options).stdout.splitlines()
            lines = [line for line in lines if line[0] != "*"]
            weight = max(sum(abs(int(word)) for word in line.split() if re.fullmatch(r"[-+]?\d+", word)) for line in lines)
            rows = [line for line in lines if not line.startswith("min:")]
            self.assertRegex(first, rf"^\* #variable= \d+ #constraint= {len(rows)} #equal= {sum(' = ' in row for row in rows)} intsize= {weight.bit_length()}$")

    def test_an_ending_must_not_mislead(self):
        for arguments in (["a.smt2"], ["a.cnf.bz2"], ["a.wbo.gz"]):
            self.assertIn(arguments[0], self.hardtris("encode", YES, "-o", *arguments, code=2).stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
        for arguments in (["formula"], ["a.txt"], ["a.wcnf", "--format", "wcnf22"]):
            self.assertEqual(self.hardtris("encode", YES, "-o", *arguments).stderr, "")
        self.assertIn("but the format is cnf", self.hardtris("encode", YES, "-o", "a.lp", "--format", "cnf").stderr)

    def test_both_maxsat_formats_have_the_same_clauses(self):
        old, new = (self.hardtris("encode", YES, "--format", form).stdout for form in ("wcnf", "wcnf22"))
        top = re.search(r"(?m)^p wcnf \d+ \d+ (\d+)", old)[1]
        self.assertNotRegex(new, r"(?m)^p")
        self.assertEqual([["h" if clause[0] == top else clause[0], *clause[1:]] for clause in clauses_of(old)], clauses_of(new))

    def test_no_clause_repeats_a_variable_and_no_comment_tells_the_answer(self):
        for game in (*sorted((CASES / "solve").glob("*.game"))[::2], self.game("size 4 4\nboard\n#...\npieces")):
            text = self.hardtris("encode", game).stdout
            self.assertNotRegex(text, "contradiction|unsat")
            self.assertTrue(all(len({word.lstrip("-") for word in clause}) == len(clause) for clause in clauses_of(text)), game)
