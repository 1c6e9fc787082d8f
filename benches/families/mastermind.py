"""Find the codes that would have earned every guess its score; colours may repeat. A guess gets a
black for each peg of the right colour in the right place, then a white for each other peg that
can be paired with an unpaired peg of the same colour in the code.

File: `PEGS COLOURS` such as `4 ABCDEF`, then a line per guess such as `AABB 1 0` (blacks, whites),
with a blank line between games. Answer: a list of one-letter strings.
"""

from collections.abc import Sequence
from typing import NamedTuple

import peers
from families import Answer, batch_peers, blocks


class Game(NamedTuple):
    pegs: int
    colours: str
    guesses: list[tuple[str, int, int]]


def parse(text: str) -> list[Game]:
    return [
        Game(int(pegs), colours, [(guess, int(black), int(white)) for guess, black, white in lines])
        for (pegs, colours), *lines in blocks(text)
    ]


def score(code: Sequence[str], guess: str) -> tuple[int, int]:
    misses = [(hidden, tried) for hidden, tried in zip(code, guess) if hidden != tried]
    unpaired = [hidden for hidden, _ in misses]
    for _, tried in misses:
        if tried in unpaired:
            unpaired.remove(tried)
    return len(code) - len(misses), len(misses) - len(unpaired)


def check(game: Game, answer: Answer) -> bool:
    return (
        isinstance(answer, list)
        and len(answer) == game.pegs
        and all(peg in list(game.colours) for peg in answer)
        and all(score(answer, guess) == (black, white) for guess, black, white in game.guesses)
    )


def numbered(game: Game) -> list[tuple[list[int], int, int]]:
    return [([game.colours.index(peg) for peg in guess], b, w) for guess, b, w in game.guesses]


def cpsat_model(game: Game) -> peers.Built:
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    code = [[model.new_bool_var("") for _ in game.colours] for _ in range(game.pegs)]
    more_than = [[model.new_bool_var("") for _ in range(game.pegs)] for _ in game.colours]
    for peg in code:
        model.add_exactly_one(peg)
    for colour, steps in enumerate(more_than):
        model.add(sum(peg[colour] for peg in code) == sum(steps))
        for lower, higher in zip(steps, steps[1:]):
            model.add_implication(higher, lower)
    model.add(sum(sum(more_than, [])) == game.pegs)
    for guess, black, white in numbered(game):
        model.add(sum(peg[colour] for peg, colour in zip(code, guess)) == black)
        shared = [more_than[colour][guess[:p].count(colour)] for p, colour in enumerate(guess)]
        model.add(sum(shared) == black + white)
    return model, sum(code, [])


def facts(game: Game) -> str:
    lines = [f"size({game.pegs},{len(game.colours)})."]
    for g, (guess, black, white) in enumerate(numbered(game)):
        lines.append(f"score({g},{black},{white}).")
        lines += [f"guess({g},{peg},{colour})." for peg, colour in enumerate(guess)]
    return "".join(lines)


def numbers(game: Game) -> list[int]:
    flat = [number for guess, black, white in numbered(game) for number in (*guess, black, white)]
    return [game.pegs, len(game.colours), *flat]


def dzn(game: Game) -> str:
    guesses, blacks, whites = map(list, zip(*numbered(game)))
    return (
        f"pegs = {game.pegs}; colours = {len(game.colours)}; black = {blacks}; white = {whites};"
        f"guess = array2d(1..{len(guesses)}, 1..pegs, {sum(guesses, [])});"
    )


PEERS = {
    "gecode": batch_peers.gecode("mastermind_gecode.cpp", numbers),
    "clingo": peers.clingo("mastermind.lp", facts),
    "chuffed": batch_peers.chuffed("mastermind.mzn", dzn),
    "cp-sat": peers.cpsat(cpsat_model),
}
