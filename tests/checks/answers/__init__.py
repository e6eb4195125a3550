"""What students might write, one module per homework. docs/exercises.md has the rules."""

from collections import defaultdict

RIGHT = defaultdict(list)  # exercise -> correct functions
WRONG = defaultdict(list)  # exercise -> (function, the mistake's id or None)


def right(exercise):
    """Marks a correct answer in another style than the model solution's."""

    def register(function):
        RIGHT[exercise].append(function)
        return function

    return register


def wrong(exercise, mistake=None):
    """Marks an answer that must lose points, with this diagnosis or with none."""

    def register(function):
        WRONG[exercise].append((function, mistake))
        return function

    return register
