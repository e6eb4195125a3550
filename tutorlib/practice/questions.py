"""The questions of a lesson: "01.stops" is the table `stops` in `questions/01_*.toml`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..i18n import _, get_language, load_translations
from ..paths import list_course_roots
from .component import Component
from .markup import render_text

TEXT_KEYS = ("prompt", "explanation", "text", "reply")

type Question = dict[str, Any]


def ask_question(name: str) -> Component:
    """Show a question that takes and checks your answer.

    Parameters
    ----------
    name : str
        The lesson's number and the question's key, such as "01.stops".
    """
    lesson, _dot, key = name.partition(".")
    questions = load_questions(lesson)
    if key not in questions:
        raise UserError(
            f"There is no question {name!r}. Choose from: {', '.join(questions)}."
        )
    question = questions[key]
    spec = {
        "id": name,
        "title": _("Predict") if question.get("predict") else _("Question"),
        "prompt": render_text(question["prompt"]),
        "explanation": render_text(question["explanation"]),
        "field": build_field(question, name),
    }
    return Component("tutorlib-question", spec, question["prompt"])


def show_tally(lesson: str) -> Component:
    """Show how many of a lesson's questions you got right, and which to revisit.

    Parameters
    ----------
    lesson : str
        The lesson's number, such as "01".
    """
    questions = [
        {
            "id": f"{lesson}.{key}",
            "section": q["section"],
            "prompt": render_text(q["prompt"]),
        }
        for key, q in load_questions(lesson).items()
    ]
    return Component("tutorlib-tally", {"questions": questions}, _("Your tally"))


def load_questions(lesson: str) -> dict[str, Question]:
    """Return the questions of `lesson`, such as "01", in the current language."""
    paths = (
        p for r in list_course_roots() for p in r.glob(f"questions/{lesson}_*.toml")
    )
    if (path := next(paths, None)) is None:
        raise UserError(f"There is no file questions/{lesson}_*.toml in this course.")
    questions = read_questions(path)
    translations = load_translations(get_language(), f"questions/{path.stem}")
    for question in questions.values():
        for table, key in iterate_texts(question):
            table[key] = translations.get(table[key], table[key])
    return questions


def read_questions(path: Path) -> dict[str, Question]:
    try:
        questions = tomllib.loads(path.read_text("utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path} is not valid TOML: {error}") from None
    for key, question in questions.items():
        if missing := {"section", "prompt", "explanation"} - set(question):
            raise UserError(f"{path}: [{key}] lacks {', '.join(sorted(missing))}.")
    return questions


def iterate_texts(question: Question) -> Iterator[tuple[dict[str, Any], str]]:
    """Yield the table and the key of each text in `question`."""
    for table in question, *question.get("options", []), *question.get("mistakes", []):
        yield from ((table, key) for key in TEXT_KEYS if key in table)


def build_field(question: Question, name: str) -> dict[str, Any]:
    """Return the input of `question`: its kind, its answer, and replies to wrong values."""
    options = question.get("options", [])
    answers = [i for i, option in enumerate(options) if "reply" not in option]
    answers += [question["answer"]] if "answer" in question else []
    if len(answers) != 1:
        raise UserError(
            f"{name} needs either `answer` or exactly one option without `reply`."
        )
    mistakes = [
        {"value": i} | each for i, each in enumerate(options) if "reply" in each
    ]
    return {
        "kind": "choice" if options else "point" if "points" in question else "number",
        "answer": answers[0],
        "options": [render_text(option["text"]) for option in options],
        "mistakes": [
            {"value": each["value"], "reply": render_text(each["reply"])}
            for each in mistakes + question.get("mistakes", [])
        ],
    } | {
        key: question[key]
        for key in ("tolerance", "points", "centers")
        if key in question
    }
