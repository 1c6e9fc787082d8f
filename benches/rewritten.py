"""Times each model in `rewritten/` as a ratio to the shipped model of the same name. Needs no peers."""

import argparse
import math
import sys
from statistics import geometric_mean

import cases
from cases import Case, Wrong, shown

MODELS = {model.stem: model for model in sorted(cases.HERE.glob("rewritten/*.bt"))}


def ratio(family: str, case: Case, args: argparse.Namespace) -> float:
    """Prints the file's line. The ratio is infinite if a model is wrong or late."""
    running = "shipped"
    try:
        shipped, case.results = cases.run_btsolve(cases.model_of(family), case, args)
        running = "rewritten"
        rewritten, _ = cases.run_btsolve(MODELS[family], case, args)
    except Wrong as error:
        print(f"{case.name:<40} {case.task:<8} {running} WRONG: {error}", flush=True)
        return math.inf
    times = f"shipped {shown(shipped)}  rewritten {shown(rewritten)}"
    print(f"{case.name:<40} {case.task:<8} {times} {rewritten / shipped:8.2f}x", flush=True)
    return rewritten / shipped


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=float, default=3, help="fail if a model's mean ratio is more")
    args = cases.parse(parser, list(MODELS))
    ratios = {name: [ratio(name, case, args) for case in cases.of_family(name, args)] for name in args.families}
    means = {name: geometric_mean(values) for name, values in ratios.items() if values}
    print()
    for name, mean in means.items():
        print(f"{name:<20} {mean:8.2f}x the shipped model's time   worst file {max(ratios[name]):.2f}x")
    return int(max(means.values(), default=math.inf) > args.most)


if __name__ == "__main__":
    sys.exit(main())
