"""Line up two copies of each number from 1 to n, with k others between the two copies of k.
A line and its reverse both count.

File: n. Answer: the place of each number's first copy, counted from 1.
"""

import peers
from families import Answer, batch_peers
from families.notation import is_list


def parse(text: str) -> list[int]:
    return [int(word) for word in text.split()]


def check(n: int, answer: Answer) -> bool:
    if not is_list(answer, n, int):
        return False
    seconds = [place + k + 1 for k, place in enumerate(answer, 1)]
    return sorted(answer + seconds) == list(range(1, 2 * n + 1))


PEERS = {
    "gecode": batch_peers.gecode("langford_gecode.cpp", lambda n: [n]),
    "clingo": peers.clingo("langford.lp", lambda n: f"#const n={n}."),
}
