"""Generate an exercise's inputs from a seed. The seed cannot be recovered from them."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

import numpy as np

from .exercise import Case, Exercise
from .serialization import decode_value, encode_value

type Seed = int | str

PRACTICE_SEED = 0  # used by the checks that students run
RNG_MARKER = {"rng": None}  # replaces an argument that is a random generator


@dataclass(frozen=True)
class Call:
    """The encoded arguments of one call, and the seed of its random draws."""

    args: list[Any]
    seed: int

    def decode_arguments(self) -> tuple[Any, ...]:
        """Return new copies of the arguments, which the callee may mutate."""
        return tuple(
            np.random.default_rng(self.seed) if arg == RNG_MARKER else decode_value(arg)
            for arg in self.args
        )


def derive_seed(seed: Seed, *purpose: Any) -> int:
    """Return an independent seed for each `purpose`, by hashing it with `seed`."""
    digest = sha256(json.dumps([str(seed), *purpose]).encode()).digest()
    return int.from_bytes(digest[:16])


def generate_calls(exercise: Exercise, seed: Seed) -> list[list[tuple[Call, Any]]]:
    """Return the (call, truth) pairs of each input group of `exercise`."""
    groups = []
    for group, inputs in enumerate(exercise.input_groups):
        rng = np.random.default_rng(derive_seed(seed, exercise.id, group))
        rounds = exercise.practice_rounds if seed == PRACTICE_SEED else 1
        items = (item for _round in range(rounds) for item in inputs(rng))
        cases = (item if isinstance(item, Case) else Case(*item) for item in items)
        groups.append(
            [
                (
                    encode_case(case, derive_seed(seed, exercise.id, group, i)),
                    case.truth,
                )
                for i, case in enumerate(cases)
            ]
        )
    return groups


def encode_case(case: Case, seed: int) -> Call:
    # The generator that drew the inputs could reproduce the truth, so it is not sent.
    args = [
        RNG_MARKER if isinstance(arg, np.random.Generator) else encode_value(arg)
        for arg in case.args
    ]
    return Call(args, seed)
