import graphlib
import re
import subprocess
import unittest
from pathlib import Path

from harness import HARDTRIS, ROOT

# Each may include only itself and those before it.
LAYERS = ["src/base", "src/rules", "src/game", "src/formats", "src/cycles", "src/verify", "src/rocks", "src/sprites", "src/render", "solvers", "reductions", "bench", "src/cli"]


def layer_of(path):
    return next((rank for rank, layer in enumerate(LAYERS) if f"{path}/".startswith((f"{layer}/", f"{layer.removeprefix('src/')}/"))), None)


class Layers(unittest.TestCase):
    def test_no_include_goes_against_the_layers(self):
        includes = 0
        for rank, layer in enumerate(LAYERS):
            for source in (ROOT / layer).rglob("*.[ch]"):
                for header in re.findall(r'^#include "(.*/.*)"', source.read_text(), re.MULTILINE):
                    includes += 1
                    self.assertLessEqual(layer_of(header), rank, f"{source} includes {header}")
        self.assertGreater(includes, 100)

    def test_the_main_commands_use_only_the_public_interface(self):
        commands = ["reducing", "solving"]
        for name in commands:
            self.assertEqual(re.findall(r'#include "(.*)"', (ROOT / "src/cli" / f"{name}.c").read_text()), ["cli/command.h"], name)
        # What they share with all commands, arguments and signals, knows nothing of the library's insides.
        for source in ("options.c", "process.c", "files.c", "command.h"):
            self.assertEqual(re.findall(r'#include "(?!base/|cli/command).*', (ROOT / "src/cli" / source).read_text()), [])

        def symbols(path, option):
            return {line.split()[-1] for line in subprocess.check_output(["nm", "--extern-only", option, path], text=True).splitlines() if " " in line}

        build = Path(HARDTRIS).parent
        inner = symbols(build / "libhardtris-core.a", "--defined-only")
        for name in commands:
            used = inner & symbols(build / "src/cli/libhardtris-cli.a.p" / f"{name}.c.o", "--undefined-only")
            self.assertEqual({symbol[:3] for symbol in used - {"error_format"}}, {"ht_"}, (name, used))

    def sources(self):
        return [source for layer in LAYERS for source in (ROOT / layer).rglob("*.[ch]") if "speed" not in source.parts]

    def test_the_library_names_no_flag(self):
        # A plan's scripts hold command lines, and a fumen's comment may hold solution-finder's.
        texts = [(source.name, text) for source in self.sources() if not {"cli", "bench"} & set(source.relative_to(ROOT).parts) and source.name != "options.c"
                 for text in re.findall(r'"(?:[^"\\\n]|\\.)*"', re.sub(r"(?s)/\*.*?\*/", "", source.read_text()))]
        self.assertGreater(len(texts), 1000)
        self.assertEqual([pair for pair in texts if re.search(r'[" (]--(?!clear-line)[a-z%]', pair[1])], [])

    def test_no_struct_tag_has_two_meanings(self):
        places = {}
        for source in self.sources():
            for tag in re.findall(r"\bstruct (\w+) \{", source.read_text()):
                places.setdefault(tag, []).append(str(source.relative_to(ROOT)))
        self.assertGreater(len(places), 100)
        self.assertEqual({tag: files for tag, files in places.items() if len(files) > 1}, {})

    def test_no_files_call_each_other_in_a_circle(self):
        texts = {source: re.sub(r'(?s)/\*.*?\*/|"(?:[^"\\\n]|\\.)*"', "", source.read_text()) for source in self.sources() if source.suffix == ".c"}
        defined = {source: {name: static for static, name in re.findall(r"^(static )?\w[\w *\n]*?\b(\w+)\([^;{}]*\) \{$", text, re.MULTILINE)} for source, text in texts.items()}
        homes = {name: source for source, names in defined.items() for name, static in names.items() if not static}
        calls = {source: {homes[name] for name in re.findall(r"(?<![\w.>])(\w+)\(", text) if name in homes and name not in defined[source]} for source, text in texts.items()}
        self.assertGreater(sum(map(len, calls.values())), 500)
        graphlib.TopologicalSorter(calls).prepare()
