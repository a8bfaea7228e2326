"""Ties the Lean proofs to the C: the same games, the same moves, and no certificate for what is false."""

import random
import re
import subprocess
import sys
from pathlib import Path

from harness import HARDTRIS, ROOT, CommandTest

sys.path.insert(0, str(Path(HARDTRIS).parent / "src" / "python"))
import hardtris  # noqa: E402

FORMAL = ROOT / "reductions" / "formal"
CONSTRUCTIONS = ROOT / "reductions" / "constructions"
ORACLE = (Path(__file__).parent / "Oracle.lean").read_text(encoding="utf-8")
INSTANCES = [[1, 1, 1], [4, 4, 5, 4, 4, 5], [4, 4, 4, 4, 4, 6], [3, 3, 4, 4, 3, 3, 3, 4, 3]]
AGILITIES = {"free": ".free", "hard-drop": ".hardDrop", 1: ".atMost 1", 2: ".atMost 2", 4: ".atMost 4"}


def picture(width, height, cells):
    cells = set(cells)
    return "/".join("".join("#" if (x, y) in cells else "." for x in range(width)) for y in range(height))


class Lean(CommandTest):
    def prove(self, text, code=0):
        done = subprocess.run([ROOT / "dev", "prove", self.write("Mine.lean", text).name], cwd=self.folder,
                              capture_output=True, encoding="utf-8", timeout=1800, check=False)
        self.assertEqual(done.returncode, code, done.stdout[-3000:] + done.stderr[-3000:])
        return done.stdout

    def oracle(self, commands):
        return [line.split() for line in self.prove(ORACLE + "".join(f"#eval {line}\n" for line in commands)).splitlines()]

    def test_nothing_is_assumed(self):
        sources = [*FORMAL.glob("Hardtris/**/*.lean"), FORMAL / "Hardtris.lean"]
        self.assertGreater(len(sources), 20)
        for source in sources:
            found = re.findall(r"\b(?:sorry|admit|axiom|unsafe|extern|implemented_by|csimp)\b", source.read_text(encoding="utf-8"))
            self.assertEqual(found, [], source)

    def test_a_file_with_an_error_or_a_gap_fails(self):
        self.assertIn("does not depend on any axioms", self.prove("theorem t (h : False) : 1 = 1 := rfl\n#print axioms t\n"))
        self.assertIn("error", self.prove("theorem t : 1 = 2 := rfl\n", code=1))
        self.assertIn("sorry", self.prove("theorem t : 1 = 2 := sorry\n", code=1))

    def test_the_boards_and_queues_are_those_of_reduce(self):
        # Each has a construction in Lean, and the gadget that says how it pads the numbers.
        names = {"roof": ("roof", None), "narrow": ("narrow", "Narrow.gadget"), "flat": ("flat", "Flat.gadget")}
        names |= {name: (name, f"{name}Gadget") for name in ("dhl", "bhk", "temprano")}
        for path in sorted(CONSTRUCTIONS.glob("atlas/*.construction")):
            name = path.stem.replace("-", "_")
            names[str(path)] = (f"{name}.construction", name)
        self.assertEqual(len(names), 31)
        cases = [(name, numbers) for name in names for numbers in INSTANCES]
        padding = [f'IO.println s!"{{{gadget}.scale}} {{{gadget}.shift}}"' if gadget else 'IO.println "1 0"' for _, gadget in names.values()]
        lines = self.oracle(padding + [f'printGame "game" {names[name][0]} {len(numbers) // 3} {3 * sum(numbers) // len(numbers)} {numbers}'
                                       for name, numbers in cases])
        paddings = dict(zip(names, lines))
        for (name, numbers), (_, width, height, board, queue) in zip(cases, lines[len(names):], strict=True):
            with self.subTest(name=name, numbers=numbers):
                scale, shift = map(int, paddings[name])
                game = hardtris.reduce([scale * a + shift for a in numbers], construction=name, raw=True)
                self.assertEqual((int(width), board), (game.width, picture(game.width, game.height, game.cells())))
                self.assertEqual(queue, "".join(game.pieces()))
                if game.goal == "height":
                    self.assertEqual(int(height), game.goal_number)

    def test_both_accept_the_same_placements(self):
        chance, commands, expected = random.Random(21), [], set()
        for case in range(300):
            width, height = chance.randint(4, 8), chance.randint(4, 9)
            rotation, agility, kind = chance.choice(["instant", "nes", "srs"]), chance.choice(list(AGILITIES)), chance.choice("IOTJLSZ")
            cells = []
            for y in range(chance.randint(0, height - 1)):
                cells += [(x, y) for x in chance.sample(range(width), chance.choice([chance.randrange(width), width - 2]))]
            commands.append(f'printLandings "{case}" ⟨{rotation}, {AGILITIES[agility]}⟩ '
                            f'{picture(width, height, cells).split("/")} .{kind}'.replace("'", '"'))
            game = hardtris.Game(width, height, kind, cells, goal="survive", rotation=rotation, agility=agility)
            for placement in game.next_placements():
                expected.add((case, frozenset(placement.cells), picture(width, height, hardtris.Play(game, [placement]).cells())))
        found = {(int(case), frozenset(tuple(map(int, cell.split(","))) for cell in cells.split(";")), board)
                 for case, cells, board in self.oracle(commands)}
        self.assertGreater(len(expected), 1500)
        self.assertEqual(found, expected)
