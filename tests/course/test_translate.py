import ast
import re

import pytest
from babel.messages import Catalog
from IPython.core.inputtransformer2 import TransformerManager
from nbformat import v4, validate
from nbgrader.utils import compute_checksum

from tutorlib import i18n
from tutorlib.course import catalogs, translate
from tutorlib.course.files import read_notebook
from tutorlib.course.maths import render_markdown

EDITIONS = [language for language in i18n.list_languages() if language != i18n.ENGLISH]
NOTEBOOKS = [
    path for path in catalogs.list_sources().values() if path.suffix == ".ipynb"
]


@pytest.fixture(scope="module")
def templates():
    return {d: catalogs.extract_template(p) for d, p in catalogs.list_sources().items()}


@pytest.mark.parametrize("language", sorted({"zh_CN", *EDITIONS}))
def test_the_edition_is_complete_current_and_faithful(templates, language):
    found = [
        f"{domain}: {problem}"
        for domain, template in templates.items()
        for problem in catalogs.find_problems(
            template, catalogs.read_catalog(language, domain)
        )
    ]
    assert found == [], f"Run: python -m tutorlib.course.catalogs {language}"


def test_missing_stale_and_unused_entries_are_found():
    template, catalog = Catalog(), Catalog()
    for text in ("New.", "Edited.", "Fine."):
        template.add(text)
    catalog.add("Edited.", "改。", flags=["fuzzy"])
    catalog.add("Fine.", "好。")
    catalog.add("Gone.", "无。")
    kinds = [
        problem.split(":")[0] for problem in catalogs.find_problems(template, catalog)
    ]
    assert kinds == ["missing", "stale", "no longer used"]


@pytest.mark.parametrize(
    ("part", "altered", "kind"),
    [
        ("$x^2$", "$x^3$", "formula"),
        ("(a.ipynb)", "(b.ipynb)", "link"),
        ("`fit`", "`Fit`", "code span"),
        ("{k}", "{n}", "placeholder"),
        ("0.5", "0.6", "number"),
        ("</b>", "", "tag"),
    ],
)
def test_an_altered_fixed_part_is_found(part, altered, kind):
    english = r"See $x^2$, $\text{mean}$, [this](a.ipynb), `fit`, <b>{k}</b> and 0.5."
    chinese = r"见0.5、$x^2$、$\text{均值}$、[此处](a.ipynb)、`fit` 和 <b>{k}</b>。"
    assert catalogs.find_altered_parts(english, chinese) == []
    assert catalogs.find_altered_parts(english, chinese.replace(part, altered))[
        0
    ].startswith(kind)


def test_a_catalog_alone_makes_an_edition(tmp_path, monkeypatch):
    for module in (i18n, catalogs):
        monkeypatch.setattr(module, "LOCALE", tmp_path)
    (tmp_path / "exercises").mkdir()
    monkeypatch.chdir(tmp_path)
    catalogs.write_catalog(Catalog("fr"), "fr", "library")
    catalog = catalogs.read_catalog("fr", "demo")
    catalog.add("Hello", "Bonjour")
    catalog.add("Two {n}", "Deux {n}")
    catalogs.write_catalog(catalog, "fr", "demo")
    code = 'show(f"Two {n}", "hello", "#fff")  # Hello'
    cells = [
        v4.new_markdown_cell("Hello"),
        v4.new_markdown_cell("Edited"),
        v4.new_code_cell(code),
    ]
    french = translate.translate_notebook(v4.new_notebook(cells=cells), "fr", "demo")
    assert [cell.source for cell in french.cells] == [
        "Bonjour",
        "Edited",
        'import tutorlib\n\ntutorlib.set_language("fr")',
        'show(f"Deux {n}", "hello", "#fff")  # Bonjour',
    ]
    french.metadata.clear()
    assert translate.detect_language(french) == "fr"


def list_syntax_nodes(source):
    tree = ast.parse(TransformerManager().transform_cell(source))
    return [
        (type(node), getattr(node, "id", None), getattr(node, "attr", None))
        for node in ast.walk(tree)
        if not isinstance(node, ast.Constant)
    ]


@pytest.mark.parametrize("language", EDITIONS)
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_translated_notebook_keeps_its_code(path, language):
    english = read_notebook(path)
    translated = translate.translate_notebook(english, language, path.stem)
    validate(translated)
    cells = {cell.id: cell for cell in translated.cells}
    for cell in english.cells:
        translated_cell = cells[cell.id]
        if cell.cell_type == "code":
            assert sorted(
                map(str, list_syntax_nodes(translated_cell.source))
            ) == sorted(map(str, list_syntax_nodes(cell.source)))
        if "checksum" in translated_cell.metadata.get("nbgrader", {}):
            assert translated_cell.metadata.nbgrader.checksum == compute_checksum(
                translated_cell
            )


@pytest.mark.parametrize("language", EDITIONS)
def test_bold_text_renders(language):
    """Markdown does not close `**` between a punctuation mark and a letter."""
    domains = [name for name, path in catalogs.list_sources().items() if path.is_file()]
    unrendered = [
        f"{domain}: {line}"
        for domain in domains
        for english, text in i18n.load_translations(language, domain).items()
        if "**" in english
        for line in re.sub(
            r"(?s)<code.*?</code>", "", render_markdown(text)
        ).splitlines()
        if line.count("**") >= 2
    ]
    assert unrendered == []
