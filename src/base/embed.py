"""Writes files as C strings: embed.py OUTPUT.c FILE... The file a-b.c becomes `const char a_b_c[]`."""

import sys
from pathlib import Path

BYTES_IN_A_LINE = 24


def definition(path: Path) -> str:
    # Numbers, since C promises only 4,095 characters in a string literal.
    data = path.read_bytes().decode("ascii").encode() + b"\0"
    lines = (",".join(map(str, data[at:at + BYTES_IN_A_LINE])) for at in range(0, len(data), BYTES_IN_A_LINE))
    return f"const char {path.name.replace('.', '_').replace('-', '_')}[] = {{\n" + ",\n".join(lines) + "};\n"


def main() -> None:
    Path(sys.argv[1]).write_text("".join(definition(Path(name)) for name in sys.argv[2:]), encoding="ascii")


if __name__ == "__main__":
    main()
