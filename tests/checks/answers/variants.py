"""Wrong answers that differ in one argument of a shared function."""

from tests.checks.answers import wrong


def register_variants(exercise, function, **values):
    """Register `function` as each mistake in `values`, with that value as last argument."""
    for mistake, value in values.items():
        wrong(exercise, mistake)(lambda *args, value=value: function(*args, value))
