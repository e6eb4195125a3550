"""Questions, answered rightly and wrongly by keyboard, offline and in JupyterLab."""

import pytest
from playwright.sync_api import expect

from tutorlib import ask_question, show_tally
from tutorlib.practice.component import WEB_DIRECTORY

pytestmark = pytest.mark.browser

QUESTIONS = """
[choice]
section = "9.1"
predict = true
prompt = "Which is $\\\\sqrt{4}$? <b>"
explanation = "Two squared is four."
options = [{text = "16", reply = "That is the square."}, {text = "2"}]

[number]
section = "9.2"
prompt = "How far is (1, 1) from the origin?"
explanation = "By Pythagoras."
answer = 1.4142135623730951
mistakes = [{value = 2, reply = "That is the squared distance."}]

[point]
section = "9.3"
prompt = "Which point is nearest to the centre?"
explanation = "B is at distance 1."
points = [[0, 0], [3, 2], [6, 1]]
centers = [[3, 3]]
answer = 1
mistakes = [{value = 0, reply = "A is the farthest."}]
"""
NAMES = ["90.choice", "90.number", "90.point"]


def write_questions(root):
    for name in "questions", "exercises":
        (root / name).mkdir(exist_ok=True)
    (root / "questions/90_mine.toml").write_text(QUESTIONS, "utf-8")


def answer_questions(page):
    choice, number, point = (
        page.locator(".tutorlib-question").nth(i) for i in range(3)
    )
    expect(choice).to_contain_text("? <b>")
    expect(choice.get_by_text("Two squared")).to_be_hidden()
    choice.locator(".option").first.press("Enter")
    expect(choice.locator(".feedback")).to_contain_text("That is the square.")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(choice.get_by_text("Two squared")).to_be_visible()
    for text, status in (
        ("abd", "invalid"),
        ("1.4", "imprecise"),
        ("sqrt(2)", "correct"),
    ):
        number.locator("input").fill("")
        page.keyboard.type(f"{text}\n")
        expect(number).to_have_attribute("data-status", status)
    point.locator(".point").first.click()
    point.get_by_text("Show the answer").click()
    assert_answered(page)


def assert_answered(page):
    expect(page.get_by_text("A is the farthest.")).to_be_visible()
    expect(page.get_by_text("B is at distance 1.")).to_be_visible()
    tally = page.locator(".tutorlib-tally")
    expect(tally).to_contain_text("1 of 3")
    expect(tally.locator(".missed > b")).to_have_text(["§9.1", "§9.3"])


def test_offline_answers_survive_a_reload(page, tmp_path, monkeypatch):
    write_questions(tmp_path)
    monkeypatch.chdir(tmp_path)
    html = "".join(
        c._repr_html_() for c in [*map(ask_question, NAMES), show_tally("90")]
    )
    (tmp_path / "page.html").write_text(
        f"<!doctype html><meta charset=utf-8>{html}", "utf-8"
    )
    page.goto((tmp_path / "page.html").as_uri())
    answer_questions(page)
    page.reload()
    assert_answered(page)
    page.get_by_text("Clear my answers").click()
    expect(page.get_by_text("B is at distance 1.")).to_be_hidden()


def test_questions_take_answers_in_jupyterlab(lab):
    write_questions(lab.server.root)
    calls = [*(f"ask_question({name!r})" for name in NAMES), "show_tally('90')"]
    lab.run_cells("from tutorlib import ask_question, show_tally", *calls)
    answer_questions(lab.page)
    assert (
        len(lab.get_outputs()) == 5
    )  # no typed letter was taken as a notebook shortcut
    lab.run_cells("from tutorlib import ask_question, show_tally", *calls)
    assert_answered(lab.page)


def test_typed_numbers(page):
    page.add_script_tag(path=WEB_DIRECTORY / "numbers.js")
    cases = {
        (8**0.5, "equal"): [
            "2sqrt(2)",
            "2√2",
            "√8",
            "2,83",
            "2.82",
            "２．８２８",
            "8^(1/2)",
        ],
        (8**0.5, "imprecise"): ["2.8", "3"],
        (8**0.5, "different"): [
            "2.84",
            "2 8",
            "alert(1)",
            "",
            "sqrt(8",
            "constructor(8)",
        ],
        (-0.75, "equal"): ["-3/4", "−0,75", "-75%", "-.750", "1 - 7/4"],
        (-0.75, "different"): ["0.75", "-0.76", "1/0"],
    }
    for (expected, status), texts in cases.items():
        script = (
            "([texts, expected]) => texts.map((text) => compareNumber(text, expected))"
        )
        assert page.evaluate(script, [texts, expected]) == [status] * len(texts)
