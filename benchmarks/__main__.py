"""./run bench [WORD...] runs the benchmarks whose names hold any of the words, or all."""

import importlib
import sys

from benchmarks.harness import run_alone

MODULES = (
    "features",
    "assassins",
    "hacking",
    "screens",
    "maps",
    "play",
    "editor",
    "reading",
    "checking",
    "serving",
    "tracing",
)


def main(wanted):
    print("| Benchmark | Ours | Peer or baseline | Target | Peak memory |\n" + "| --- " * 5 + "|")
    missed = 0
    for module in MODULES:
        for benchmark, most_memory in importlib.import_module(f"benchmarks.{module}").ALL.items():
            if wanted and not any(word in f"{module}.{benchmark.__name__}" for word in wanted):
                continue
            lines, megabytes = run_alone(benchmark)
            memory = f"{megabytes:.0f} MB" + (f" (limit {most_memory})" if most_memory else "")
            missed += bool(most_memory and megabytes > most_memory)
            for line in lines:
                verdict = {True: ": met", False: ": MISSED", None: ""}[line.met]
                missed += line.met is False
                cells = line.what, line.ours, line.peer, line.target + verdict, memory
                print("| " + " | ".join(cells) + " |", flush=True)
                memory = ""
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
