"""What holds for the questions of every lesson."""

import re

import pytest

from tests.notebooks.running import LESSONS, ROOT
from tutorlib import ask_question
from tutorlib.course.files import read_notebook
from tutorlib.errors import UserError
from tutorlib.practice.questions import read_questions


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_asks_each_of_its_questions_and_ends_with_the_tally(name):
    cells = read_notebook(ROOT / "notebooks" / f"{name}.ipynb").cells
    text, number = "\n".join(cell.source for cell in cells), name[:2]
    questions = read_questions(ROOT / "questions" / f"{name}.toml")
    assert len(questions) >= 8 and "**Predict.**" not in text
    assert re.findall(rf'ask_question\("{number}\.([\w-]+)"\)', text) == list(questions)
    assert text.index(f'show_tally("{number}")') > text.rindex("ask_question(")
    assert any(question.get("predict") for question in questions.values())
    for key, question in questions.items():
        assert f"## {question['section']} " in text
        component = ask_question(f"{number}.{key}")
        field = component.spec["field"]
        wrong_values = [mistake["value"] for mistake in field["mistakes"]]
        assert wrong_values and field["answer"] not in wrong_values
        assert "invalid-formula" not in component._repr_html_()
        assert question["explanation"] not in repr(component)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("answer = 1", "lacks explanation"),
        ("explanation = 'e'", "needs either `answer`"),
        (
            "explanation = 'e'\noptions = [{text = 'a'}, {text = 'b'}]",
            "exactly one option",
        ),
        ("answer =", "not valid TOML"),
    ],
)
def test_an_invalid_question_is_explained(tmp_path, monkeypatch, lines, cause):
    for name in "questions", "exercises":
        (tmp_path / name).mkdir()
    source = f"[a]\nsection = '9.1'\nprompt = 'p'\n{lines}"
    (tmp_path / "questions/90_mine.toml").write_text(source, "utf-8")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=cause):
        ask_question("90.a")
