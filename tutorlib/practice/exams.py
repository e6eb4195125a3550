"""Printable exam papers, and a key with a marking scheme for each."""

import hashlib
import math
import secrets
from collections.abc import Sequence
from html import escape
from itertools import groupby
from pathlib import Path

import numpy as np

from ..errors import UserError
from ..i18n import _, get_language, list_languages, use_language
from .component import WEB_DIRECTORY
from .layout import (
    render_rule,
    render_statement,
    render_step,
    render_table,
    render_working,
)
from .notation import format_number
from .problems import Problem, iterate_problems
from .registry import Topic, list_topics, load_topic
from .worksheet import Field, Step

EXAM_MARKER = ".tutorlib-exam"  # handouts and the site skip a directory that has it
MAX_VARIANTS = 500
SEED_LIMIT = 10**15  # too many to search for the seed of a paper

PAGE_HTML = """<!doctype html>
<html lang="{language}"><head><meta charset="utf-8"><title>{title}</title>
<style>{style}
@page {{ @bottom-center {{ content: "{title} · " counter(page) " / " counter(pages) }} }}
</style></head><body class="{kind}"><h1>{title}</h1>
{body}
</body></html>
"""


def write_exam(
    directory: Path | str,
    variant_count: int = 1,
    *,
    topics: Sequence[str] | None = None,
    language: str = "en",
    seed: int | None = None,
) -> str:
    """Write a paper and a key for each variant, and return a summary with the seed.

    Parameters
    ----------
    directory : a new or empty directory, or one that holds this same exam.
    variant_count : the number of variants. A larger one keeps the earlier variants.
    topics : one name for each problem, or "all"; by default, each lesson's first topic.
    language : the language of the papers and keys.
    seed : the seed of an earlier exam; by default, a new random one.
    """
    if not 1 <= variant_count <= MAX_VARIANTS:
        raise UserError(f"--variants must be 1 to {MAX_VARIANTS}; got {variant_count}.")
    if language not in list_languages():
        choices = ", ".join(list_languages())
        raise UserError(f"--lang must be one of {choices}; got {language!r}.")
    seed = secrets.randbelow(SEED_LIMIT) if seed is None else seed
    if seed < 0:
        raise UserError(f"--seed must be an integer >= 0; got {seed}.")
    selected = select_topics(topics, seed)
    options = f"--topics {' '.join(map(str, selected))} --lang {language} --seed {seed}"
    # The code pairs a paper with its key. The seed would let a student print the key.
    code = hashlib.sha256(options.encode()).hexdigest()[:4].upper()
    streams = {
        topic: iterate_problems(
            topic, np.random.default_rng([seed, *str(topic).encode()]), is_exam=True
        )
        for topic in selected
    }
    pages = {}
    with use_language(language):
        for number in range(1, variant_count + 1):
            problems = [next(streams[topic]) for topic in selected]
            name = f"{code}-{number}"
            command = f"tutorlib exam DIR --variants {number} {options}"
            pages[f"paper_{number:03}.html"] = render_paper(problems, name)
            pages[f"key_{number:03}.html"] = render_key(problems, name, command)
    save_pages(Path(directory), pages)
    return (
        f"Wrote exam {code} to {directory}: a paper and a key for each of "
        f"{variant_count} variant(s), {sum(map(count_points, problems))} points.\n"
        f"Seed: {seed}. Keep it secret, as it reproduces the keys:\n{command}"
    )


def select_topics(names: Sequence[str] | None, seed: int) -> list[Topic]:
    """Return the topics `names`, each with one method for all variants, from `seed`."""
    if names:
        topics = [
            topic
            for name in " ".join(names).replace(",", " ").split()
            for topic in (list_topics() if name == "all" else [load_topic(name)])
        ]
    else:
        topics = [next(g) for _key, g in groupby(list_topics(), lambda t: t.lesson)]
    if not topics:
        raise UserError(f"--topics must name at least one topic; got {names!r}.")
    rng = np.random.default_rng(seed)
    return [topic.select_method(rng) for topic in topics]


def save_pages(directory: Path, pages: dict[str, str]) -> None:
    """Write `pages`, by file name, and the marker. No existing file is changed."""
    marker = directory / EXAM_MARKER
    try:
        # The marker would remove any other content from handouts and the site.
        if not marker.exists() and any(directory.glob("[!.]*")):
            raise UserError(f"{directory} is not empty. Choose a new directory.")
        for name, page in pages.items():
            path = directory / name
            if path.exists() and path.read_bytes() != page.encode():
                raise UserError(
                    f"{path} belongs to another exam, or was edited. Choose a new "
                    "directory, or delete this one first."
                )
        directory.mkdir(parents=True, exist_ok=True)
        marker.write_text("Handouts and the site omit this directory.\n", "utf-8")
        for name, page in pages.items():
            (directory / name).write_bytes(page.encode())
    except OSError as error:
        raise UserError(f"Cannot write the exam to {directory}: {error}") from None


def count_points(problem: Problem) -> int:
    """Return the points that `problem` is worth."""
    return sum(step.points for step in problem.worksheet.steps)


def render_points(points: int) -> str:
    """Return the label of a step or problem that is worth `points`."""
    text = _("1 point") if points == 1 else _("{count} points").format(count=points)
    return f'<span class="points">[{text}]</span>'


def compute_deduction(step: Step) -> float:
    """Return the deduction for a wrong value of `step`: its share, rounded up to a half.

    Rounding up ensures that a step without a correct value earns 0.
    """
    return math.ceil(2 * step.points / len(list(step.iterate_fields()))) / 2


def render_scheme(step: Step) -> str:
    """Return the deduction for a wrong value of `step`, and the rule for its values."""
    deduction = format_number(compute_deduction(step))
    text = _("−{deduction} per wrong value").format(deduction=deduction)
    return f' <span class="deduction">{text}</span>{render_rule(step)}'


def render_blank(field: Field, label: str) -> str:
    """Return the content of the box for `field` on a paper. `label` is unused."""
    return " ".join(
        f"<span>□\N{NARROW NO-BREAK SPACE}{escape(option)}</span>"
        for option in field.options
    )


def render_problem(problem: Problem, number: int, is_key: bool) -> str:
    """Return `problem` as section `number`, with answers if `is_key` and else blanks."""
    steps = "".join(
        render_step(
            step,
            render_working if is_key else render_blank,
            render_points(step.points) + (render_scheme(step) if is_key else ""),
        )
        for step in problem.worksheet.steps
    )
    scratch_area = f'<div class="scratch">{_("Working")}</div>'
    return (
        f"<section><h2>{number}. {escape(problem.topic.title)} "
        f"{render_points(count_points(problem))}</h2>"
        f"{render_statement(problem.worksheet, problem.inputs, '√2')}"
        f"<ol>{steps}</ol>{'' if is_key else scratch_area}</section>"
    )


def render_page(problems: Sequence[Problem], title: str, intro: str, kind: str) -> str:
    """Return the "paper" or "key" (`kind`) of `problems`, after `title` and `intro`."""
    points = [count_points(problem) for problem in problems]
    scores = render_table(
        [_("Problem"), *(str(i + 1) for i in range(len(points))), _("Overall")],
        [
            [_("Out of"), *map(str, [*points, sum(points)])],
            [_("Awarded"), *[""] * (len(points) + 1)],
        ],
        render_blank,
    )
    sections = (render_problem(p, i, kind == "key") for i, p in enumerate(problems, 1))
    return PAGE_HTML.format(
        language=get_language().replace("_", "-"),
        title=escape(title),
        style=(WEB_DIRECTORY / "exam.css").read_text("utf-8"),
        kind=kind,
        body=f"<header>{intro}{scores}</header>{''.join(sections)}",
    )


def render_paper(problems: Sequence[Problem], name: str) -> str:
    """Return the paper of `problems`, for the variant `name`."""
    instructions = _(
        "Write each value in its box, and show your working: a correct method earns "
        "points even after an earlier error. You may use a basic calculator."
    )
    blanks = f"<span>{_('Name')}</span><span>{_('Student ID')}</span>"
    intro = f'<p class="identity">{blanks}</p><p>{instructions}</p>'
    title = _("Clustering exam {name}").format(name=name)
    return render_page(problems, title, intro, "paper")


def render_key(problems: Sequence[Problem], name: str, command: str) -> str:
    """Return the key of `problems`, for the variant `name` that `command` reproduces."""
    scheme = _(
        "Marking scheme: start from a step's points, and subtract its deduction for each "
        "wrong or missing value, down to 0. A set of points or ids is one value; if it is "
        "not empty and has just one missing or extra element, subtract only 0.5. A value "
        "is correct if it is exact, is rounded to two decimal places, or follows "
        "correctly from an earlier error or an earlier rounded value."
    )
    words = " ".join(f"<span>{escape(word)}</span>" for word in command.split())
    intro = f"<p>{scheme}</p><p><code>{words}</code></p>"
    title = _("Key to clustering exam {name}").format(name=name)
    return render_page(problems, title, intro, "key")
