"""Races btsolve against the fastest peer on each puzzle file, and checks every answer.

btsolve is charged for its whole process, a peer only for its solving; both get one thread.
Speed-up is the fastest peer's time over btsolve's, counted as at most 100. A peer that runs past
the limit is charged the limit. A file that a peer finishes within 5 ms, and btsolve within 10, is
checked but not scored.
"""

import argparse
import importlib.util
import json
import math
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import cases
import generators
import peers
from cases import Case, Wrong, shown
from families import batch_peers

CACHE = Path(tempfile.gettempdir()) / "race-peer-times.json"
SHORTEST_SCORED, LARGEST_SPEEDUP = 0.005, 100
SETUP_ALLOWANCE = 3.0  # seconds for a peer's uncharged work: imports, model building, flattening


def run_peer(peer: peers.Peer, case: Case, limit: float) -> float:
    """The peer's seconds on the file; infinite if it is absent or runs past the limit."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    patience = limit + SETUP_ALLOWANCE + min(0.25 * len(case.puzzles), 15)

    def work() -> None:
        os.setsid()
        signal.alarm(math.ceil(patience) + 5)  # ends the peer even if the race itself is killed
        try:
            sender.send(peer(case.puzzles, case.task))
        except peers.Unavailable:
            sender.send(None)

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    sender.close()
    try:
        if not receiver.poll(patience):
            assert child.pid
            os.killpg(child.pid, signal.SIGKILL)
            return math.inf
        outcomes: list[peers.Outcome] | None = receiver.recv()
    except EOFError:
        raise Wrong("it crashed") from None
    finally:
        child.join()
    if outcomes is None:
        return math.inf
    results = [result for result, _ in outcomes]
    if case.results is None:
        case.record(results)
    case.expect(results)
    seconds = sum(seconds for _, seconds in outcomes)
    return seconds if seconds <= limit else math.inf


def peer_times(case: Case, args: argparse.Namespace) -> dict[str, float]:
    """Each peer's time. Unless --full, a peer is stopped once it cannot be the fastest."""
    times: dict[str, float] = {}
    batch_peers.compile_all(case.family.PEERS.values())
    for name, peer in case.family.PEERS.items():
        limit = args.limit if args.full else min([args.limit, *times.values()])
        try:
            times[name] = run_peer(peer, case, limit)
            if times[name] < 0.2:
                times[name] = min(times[name], run_peer(peer, case, limit))
        except Wrong as error:
            sys.exit(f"race: peer {name} on {case.name}: {error}")
    return times


def cached_peer_times(case: Case, args: argparse.Namespace) -> dict[str, float]:
    def read() -> dict[str, dict[str, float]]:
        return dict(json.loads(args.cache.read_text())) if args.cache.exists() else {}

    source = Path(str(case.family.__file__))
    key = f"{case.file.resolve()} {case.file.stat().st_size} {source.stat().st_size} {args.limit:g}"
    times = None if args.fresh or args.full or case.results is None else read().get(key)
    if times is None:
        times = peer_times(case, args)
        args.cache.write_text(json.dumps(read() | {key: times}))
    return times


def race_family(family: str, args: argparse.Namespace) -> list[float]:
    """Prints a line per file and returns the speed-ups; a wrong or late answer scores 0."""
    speedups = []
    for case in cases.of_family(family, args):
        times = cached_peer_times(case, args)
        fastest = min(times, key=times.__getitem__)
        line = f"{case.name:<40} {case.task:<8} "
        line += "  ".join(f"{peer:>12} {shown(times[peer])}" for peer in (times if args.full else [fastest]))
        if not args.peers_only:
            try:
                model = args.models / f"{family}.bt" if args.models else cases.model_of(family)
                ours, _ = cases.run_btsolve(model, case, args)
                speedup = min(times[fastest], args.limit) / ours
                line += f"  btsolve {shown(ours)} {speedup:8.2f}x"
                if case.results is None:
                    line += "  not scored: no peer confirmed the result"
                elif max(times[fastest], ours / 2) >= SHORTEST_SCORED:
                    speedups.append(min(speedup, LARGEST_SPEEDUP))
            except Wrong as error:
                speedups.append(0)
                line += f"  btsolve WRONG: {error}"
        print(line, flush=True)
    return speedups


def summarize(speedups: dict[str, list[float]], need: float) -> bool:
    means = {name: geometric_mean(s) if all(s) else 0 for name, s in speedups.items() if s}
    print()
    for name, mean in sorted(means.items(), key=lambda item: item[1]):
        print(f"{name:<20} {mean:8.2f}x   worst file {min(speedups[name]):.2f}x")
    wrong = [name for name, mean in means.items() if mean == 0]
    if wrong or not means:
        print(f"wrong or late: {' '.join(wrong)}" if wrong else "no file was scored")
        return False
    for label, names in ("shipped", means.keys() - cases.UNSHIPPED), ("unshipped", means.keys() & cases.UNSHIPPED):
        if names:
            worst = min(names, key=means.__getitem__)
            overall = geometric_mean(means[name] for name in names)
            print(f"{label}: overall {overall:.2f}x; worst family {worst} {means[worst]:.2f}x")
    return min(means.values()) >= need


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--unshipped", action="store_true", help="the families in benches/models")
    parser.add_argument("--models", type=Path, help="a folder of FAMILY.bt to race in place of ours")
    parser.add_argument("--need", type=float, default=0, help="fail if a family's speed-up is less")
    parser.add_argument("--cache", type=Path, default=CACHE, help="the file of the peers' times")
    parser.add_argument("--fresh", action="store_true", help="time the peers again (to quote)")
    parser.add_argument("--full", action="store_true", help="run every peer to the end")
    parser.add_argument("--peers-only", action="store_true", help="do not run btsolve")
    args = cases.parse(parser, sorted(generators.FILES))
    if not importlib.util.find_spec("clingo"):
        sys.exit(f"race: the peers are not installed: run {cases.HERE / 'setup'}, and use the python it names")

    names = [name for name in args.families if name in cases.UNSHIPPED or not args.unshipped]
    speedups = {name: race_family(name, args) for name in names}
    return 0 if args.peers_only or summarize(speedups, args.need) else 1


if __name__ == "__main__":
    sys.exit(main())
