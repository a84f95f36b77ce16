"""Run the named benchmarks, or all of them, and print one Markdown table."""

import sys
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from genlab.models.kernels import load_kernels

NAMES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "\ndef run(" in path.read_text("utf-8")
)


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {unknown.pop()!r}: choose from {', '.join(NAMES)}.")
    load_kernels()
    missed = False
    print("| What | Against | Measured | Result | Target |\n|---|---|---|---|---|")
    for name in names or NAMES:
        module = import_module(f"benchmarks.{name}")
        with threadpool_limits(1):  # for genlab and its peers alike
            for result in module.run():
                decimals = 0 if result.value >= 100 or not result.unit else 1
                if result.target and abs(result.value / result.target - 1) < 0.03:
                    decimals += 1  # so that a near miss does not round to its target
                value = f"{result.value:,.{decimals}f}{result.unit}"
                target = (
                    ""
                    if result.target is None
                    else f"{'at most ' * result.at_most}{result.target:,g}{result.unit}"
                )
                cells = [
                    result.what,
                    result.against,
                    result.figures,
                    value,
                    target + " (missed)" * (not result.met),
                ]
                print(f"| {' | '.join(cells)} |", flush=True)
                missed |= not result.met
    return int(missed)


sys.exit(main(sys.argv[1:]))
