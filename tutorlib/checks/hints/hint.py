"""The result of a search, and the sentence for each kind of edit."""

import json
from dataclasses import asdict, dataclass
from typing import Any

from ...i18n import N_

MAX_LOCATIONS = 3

# Gradebooks store these keys.
KIND_ADVICE = {
    "comparison": N_("Look at the comparison."),
    "operator": N_("Look at the arithmetic operators and signs."),
    "parentheses": N_("Look at the order of operations: are parentheses missing?"),
    "order": N_("Look at the order of the values."),
    "constant": N_("Look at the constant."),
    "off_by_one": N_("Look for a count or an index that is off by one."),
    "axis": N_("Look at the axis, and at the shape of the array."),
    "index": N_("Look at which elements are selected."),
    "argument": N_("Look at the optional arguments of the call."),
    "function": N_("Look at which function is called."),
    "variable": N_("Look at which variable is used."),
    "power": N_("Look for a square or a square root that is missing or extra."),
    "missing_operation": N_("Look for an operation that is missing."),
    "extra_operation": N_("Look for an operation that is not needed."),
    "copy": N_("Look for an array or list that is shared instead of copied."),
    "dtype": N_("Look at the type of the numbers: integers or floats?"),
    "edge_case": N_("Look at what happens when a value is zero or a cluster is empty."),
    "random": N_("Look at where the random numbers come from."),
    "condition": N_("Look at the condition."),
    "initial_value": N_("Look at the initial value."),
    "loop_range": N_("Look at which values the loop goes through."),
    "weights": N_("Look at whether every item should count equally here."),
    "accumulation": N_("Look at whether the value should be replaced or accumulated."),
    "indentation": N_("Look at the indentation: which loop or branch is this line in?"),
    "statement_order": N_(
        "Look at when this line runs, relative to the lines around it."
    ),
    "control_flow": N_("Look at when the loop or the branch should end."),
    "missing_statement": N_("Look for a step that is missing next to this line."),
    "stale_value": N_("Look for a value that is out of date when this line runs."),
    "extra_statement": N_("Look at whether this line is needed."),
    "return": N_("Look at what the function returns."),
}

# What a line did in a failing call, and in no passing call that was traced.
ANOMALY_DESCRIPTIONS = {
    "mutation": N_("This line changes one of the caller's arguments."),
    "rounding": N_("On the failing input, this line turns a fraction into an integer."),
    "underflow": N_("On the failing input, a very small number underflows here."),
    "cancellation": N_(
        "On the failing input, this line subtracts huge, nearly equal numbers, which "
        "loses their digits."
    ),
    "not_finite": N_("On the failing input, this line produces NaN or infinity."),
}


@dataclass(frozen=True)
class Location:
    """An edit or an anomaly `kind`, on `line` of the cell that defines `function`."""

    kind: str
    function: str
    line: int
    source: str  # the line as the student wrote it


@dataclass(frozen=True)
class Fix:
    """Edits of one or more lines that together make the check pass."""

    locations: tuple[Location, ...]
    diff: str
    is_provisional: bool = False  # the time limit came before the last test


@dataclass(frozen=True)
class Hint:
    """The fixes found, likeliest first, and what was measured in failing calls."""

    fixes: tuple[Fix, ...] = ()
    ignored_parameters: tuple[str, ...] = ()
    anomalies: tuple[Location, ...] = ()

    @property
    def kind(self) -> str | None:
        """The kind of the likeliest edit, a key of `KIND_ADVICE`."""
        return self.fixes[0].locations[0].kind if self.fixes else None


def encode_hint(hint: Hint) -> str:
    return json.dumps(asdict(hint))


def decode_hint(text: str | bytes) -> Hint:
    """Parse `text` from a process that ran student code. Invalid text is an empty hint."""
    try:
        fields = json.loads(text)
        fixes = [
            Fix(
                tuple(map(decode_location, fix["locations"][:MAX_LOCATIONS])),
                str(fix["diff"]),
                bool(fix["is_provisional"]),
            )
            for fix in fields["fixes"][:MAX_LOCATIONS]
            if fix["locations"]
        ]
        return Hint(
            tuple(fixes),
            tuple(map(str, fields["ignored_parameters"][:9])),
            tuple(map(decode_location, fields["anomalies"][:MAX_LOCATIONS])),
        )
    except Exception:
        return Hint()


def decode_location(fields: dict[str, Any]) -> Location:
    if fields["kind"] not in KIND_ADVICE | ANOMALY_DESCRIPTIONS:
        raise ValueError(f"Unknown kind {fields['kind']!r}.")
    line = int(str(fields["line"])[:9])
    return Location(
        fields["kind"], str(fields["function"]), line, str(fields["source"])
    )
