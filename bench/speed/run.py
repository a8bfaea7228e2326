"""Reruns the figures that docs/ quotes: run.py BUILD_FOLDER [WORD...].

A topic is a function measure_TOPIC(build) that prints its tables, in a file measure_*.py beside this one.
With words, only the topics that contain one of them run.
"""

import importlib
import sys
from pathlib import Path


def main() -> None:
    build, words = Path(sys.argv[1]).resolve(), sys.argv[2:]
    for script in sorted(Path(__file__).parent.glob("measure_*.py")):
        topics = {name.removeprefix("measure_"): value for name, value in vars(importlib.import_module(script.stem)).items() if name.startswith("measure_")}
        if not topics:
            raise SystemExit(f"{script.name} has no function measure_TOPIC")
        for topic, measure in topics.items():
            if not words or any(word in topic for word in words):
                print(f"\n## {topic}\n", flush=True)
                measure(build)


if __name__ == "__main__":
    main()
