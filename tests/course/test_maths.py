from tutorlib.course.maths import render_markdown


def test_formulas_become_mathml():
    html = render_markdown(r"Take $\mu_j$ in $$\begin{aligned} a &= b \end{aligned}$$")
    assert html.count("<math") == 2 and "<msub>" in html and "<mtable" in html


def test_an_invalid_formula_shows_its_source():
    assert "x^" in render_markdown("$x^$")


def test_text_in_a_formula_stays_text():
    html = render_markdown(
        r"<b> $\text{<img/src=x>} \href{javascript:f()}{y}$", escape=True
    )
    assert "<b>" not in html and "<img" not in html and "javascript" not in html


def test_an_answer_stays_folded_when_images_are_embedded():
    text = "<details><summary>Answer</summary>\n\nPress <kbd>F</kbd>.\n\n</details>"
    html = render_markdown(text, embed_images=True)
    assert html.index("<kbd>F</kbd>") < html.index("</details>")


def test_a_function_name_is_spaced():
    assert 'rspace="0.15em">log</mo>' in render_markdown(r"$n \log n$")
