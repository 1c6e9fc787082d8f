"""Each job runs its steps in order, each step without a break on its own machine, and a machine runs
one step at a time. Finish all jobs as early as possible.

File: a line per job of `MACHINE DURATION` pairs, machines from 0.
Answer: for each job, its steps' start times from 0; the objective is when the last step ends.
"""

from itertools import combinations
from typing import Any

import peers
from families import Answer, blocks
from families.notation import dzn, is_list

Jobs = list[list[tuple[int, int]]]


def parse(text: str) -> list[Jobs]:
    parts = [[list(map(int, line)) for line in part] for part in blocks(text)]
    return [[list(zip(line[::2], line[1::2], strict=True)) for line in part] for part in parts]


def check(jobs: Jobs, answer: Answer) -> bool:
    if not is_list(answer, len(jobs), list):
        return False
    busy = []
    for job, starts in zip(jobs, answer):
        if not is_list(starts, len(job), int):
            return False
        ready = 0
        for (machine, duration), start in zip(job, starts):
            if start < ready:
                return False
            ready = start + duration
            busy.append((machine, start, ready))
    return all(m != n or b <= c or d <= a for (m, a, b), (n, c, d) in combinations(busy, 2))


def objective(jobs: Jobs, answer: list[list[int]]) -> int:
    return max(starts[-1] + job[-1][1] for job, starts in zip(jobs, answer))


def horizon(jobs: Jobs) -> int:
    """The makespan of a greedy schedule: the earliest start first, then the most work left."""
    left = [list(job) for job in jobs]
    job_free = [0] * len(jobs)
    machine_free: dict[int, int] = {}
    while any(left):
        start, _, j = min(
            (max(job_free[j], machine_free.get(steps[0][0], 0)), -sum(d for _, d in steps), j)
            for j, steps in enumerate(left)
            if steps
        )
        machine, duration = left[j].pop(0)
        job_free[j] = machine_free[machine] = start + duration
    return max(job_free)


def data(jobs: Jobs) -> str:
    return dzn(
        horizon=horizon(jobs),
        job=[j for j, job in enumerate(jobs) for _ in job],
        machine=[machine for job in jobs for machine, _ in job],
        duration=[duration for job in jobs for _, duration in job],
    )


def cpsat_model(jobs: Jobs) -> peers.Built:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    latest = horizon(jobs)
    makespan = model.new_int_var(0, latest, "")
    machines: dict[int, list[Any]] = {}
    starts = []
    for job in jobs:
        ready = 0
        for machine, duration in job:
            starts.append(start := model.new_int_var(0, latest - duration, ""))
            machines.setdefault(machine, []).append(model.new_fixed_size_interval_var(start, duration, ""))
            model.add(start >= ready)
            ready = start + duration
        model.add(makespan >= ready)
    for steps in machines.values():
        model.add_no_overlap(steps)
    model.minimize(makespan)
    return model, starts


PEERS = {
    "gecode": peers.minizinc("gecode", "jobshop_gecode.mzn", data, "-restart", "geometric", "-nogoods"),
    "cp-sat": peers.cpsat(cpsat_model, linearization_level=0),
    "chuffed": peers.minizinc("chuffed", "jobshop_chuffed.mzn", data, "-f", "--sbps", "on"),
}
