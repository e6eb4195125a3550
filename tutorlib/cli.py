"""The `tutorlib` command. Each subcommand imports what it needs, so --help is instant."""

import sys
from io import TextIOWrapper
from pathlib import Path
from typing import Any

import click

from .errors import UserError
from .i18n import ENGLISH, list_languages

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
LANGUAGE = click.Choice(list_languages(), case_sensitive=False)

language_option = click.option(
    "--lang",
    type=LANGUAGE,
    metavar="|".join(list_languages()),
    default=ENGLISH,
    show_default=True,
    help="Language of the lessons and homework.",
)


def parse_percent(text: str) -> float:
    """Return the number from 0 to 100 in `text`, which may end in a percent sign."""
    percent = float(text.strip().removesuffix("%"))
    if not 0 <= percent <= 100:
        raise ValueError(f"PERCENT must be from 0 to 100; got {text!r}.")
    return percent


class CommandGroup(click.Group):
    """Reports a UserError or an OSError as a message, with no traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=CommandGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tutorlib", message="tutorlib %(version)s")
def main() -> None:
    """An interactive JupyterLab course on clustering."""
    if isinstance(sys.stdout, TextIOWrapper):
        # The encoding of a Windows pipe has no ✓ and no Chinese.
        sys.stdout.reconfigure(errors="replace")


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[DIR] [JUPYTERLAB OPTIONS]")
@click.option(
    "--lang",
    type=LANGUAGE,
    metavar="|".join(list_languages()),
    help="Language of the lessons and homework. By default, the directory's own.",
)
def start(arguments: tuple[str, ...], lang: str | None) -> None:
    """Open the course in JupyterLab.

    Lessons and homework are copied to DIR; after an upgrade they are merged with your
    answers. DIR defaults to the working directory if it holds the course, and otherwise
    to clustering-course. Other options, such as --port 9999, go to JupyterLab.
    """
    from .course.start import start_course

    start_course(list(arguments), lang, click.echo)


@main.command()
@click.argument("handout", metavar="ZIP", type=FILE)
def update(handout: Path) -> None:
    """Apply a new handout to your course directory, and keep your answers."""
    from .course.update import apply_handout

    apply_handout(handout, Path.cwd(), click.echo)


@main.command()
@click.argument(
    "directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path)
)
@language_option
def export(directory: Path, lang: str) -> None:
    """Run the lessons and write an offline site, with slides, to DIR."""
    from .course.export import export_site

    click.echo(f"Open {export_site(directory, lang, click.echo)}")


@main.command()
@click.argument(
    "directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path)
)
@click.argument("other_topics", nargs=-1, metavar="")  # as in --topics kmeans dbscan
@click.option("--variants", type=int, default=1, metavar="N", help="Number of papers.")
@click.option(
    "--topics",
    multiple=True,
    metavar="TOPIC ...",
    help="One for each problem, or all.  [default: one from each lesson]",
)
@language_option
@click.option("--seed", type=int, help="The seed of an earlier exam, to reproduce it.")
def exam(
    directory: Path,
    other_topics: tuple[str, ...],
    variants: int,
    topics: tuple[str, ...],
    lang: str,
    seed: int | None,
) -> None:
    """Write printable exam papers, and a key for each, to DIR."""
    from .practice.exams import write_exam

    names = " ".join(topics + other_topics).replace(",", " ").split() or None
    click.echo(write_exam(directory, variants, topics=names, language=lang, seed=seed))


@main.command()
@click.argument("notebook", type=FILE)
def check(notebook: Path) -> None:
    """Score a saved homework NOTEBOOK as the grader will. Fails unless all passes."""
    from .classroom.scorecard import check_notebook

    sys.exit(0 if check_notebook(notebook, click.echo) else 1)


@main.command()
@click.argument("names", nargs=-1, metavar="[HW ...]")
def verify(names: tuple[str, ...]) -> None:
    """Prove that each assignment in solutions/, or just HW, is ready to release.

    The model solution must earn full points, the blank copy none, and no solution may
    survive into the students' copy.
    """
    from .classroom.verification import verify_assignments
    from .course.settings import list_assignments, load_config, resolve_assignment

    config = load_config(Path.cwd())
    assignments = [resolve_assignment(config, name) for name in names]
    verify_assignments(config, assignments or list_assignments(config), click.echo)


@main.command()
@click.argument("names", nargs=-1, metavar="[HW ...]")
@click.option(
    "--through",
    metavar="N",
    type=click.IntRange(0),
    help="Only the lessons and homework of chapters 0 to N, and any HW named.",
)
@language_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write.  [default: handout.zip]",
)
def handout(
    names: tuple[str, ...], through: int | None, lang: str, output: Path | None
) -> None:
    """Verify and zip for students: lessons, the library, and every hwNN_* or just HW."""
    from .classroom.verification import verify_assignments
    from .course.handout import write_handout
    from .course.selection import select_assignments
    from .course.settings import load_config

    config = load_config(Path.cwd())
    assignments = select_assignments(config, names, through)
    verify_assignments(config, assignments, click.echo)
    path = write_handout(config, assignments, through, lang, output, click.echo)
    click.echo(f"Give students {path}")


@main.command()
@click.argument("homework", metavar="HW")
@click.argument(
    "submissions", required=False, type=click.Path(exists=True, path_type=Path)
)
@click.option("--roster", type=FILE, help="The class list, to find who is missing.")
@click.option("--sheet", type=FILE, help="The LMS's grade sheet; a copy is filled in.")
@click.option("--column", help="The heading of the homework's column in the sheet.")
@click.option(
    "--id-column",
    metavar="HEADING",
    multiple=True,
    help="The column that names the submissions, if several could. Repeatable.",
)
@click.option(
    "--due",
    metavar="TIME",
    help="Such as '2027-03-01 17:00' or '2027-03-01 17:00+08:00'.",
)
@click.option("--extensions", type=FILE, help="Ids, each with a due time or 'excused'.")
@click.option(
    "--late-penalty",
    metavar="PERCENT",
    type=parse_percent,
    help="Of the final total, for each day begun; 0 removes it.",
)
@click.option(
    "--marks",
    type=FILE,
    multiple=True,
    help="A filled-in copy of grades/HW-marking.xlsx. Repeatable.",
)
@click.option(
    "--unconfined", is_flag=True, help="Run students' code with your privileges."
)
@click.option(
    "--jobs",
    type=click.IntRange(1),
    help="Parallel submissions.  [default: one per core]",
)
@click.option(
    "--all-hints", is_flag=True, help="Search every failed check for a hint; slower."
)
def grade(homework: str, submissions: Path | None, **options: Any) -> None:
    """Grade the homework HW, such as hw01, and write the results to grades/.

    SUBMISSIONS is an LMS's bulk download, or a directory with one notebook or
    subdirectory per student, named by id. Omit it to update the results, for example
    after marking. Later runs reuse the roster, the sheet, the deadlines and the penalty.
    """
    from .classroom.worker_pool import start_servers

    if submissions:
        start_servers(not options["unconfined"])  # on other cores, while nbgrader loads
    from .classroom.grading import GradingOptions, grade_homework

    grade_homework(homework, submissions, GradingOptions(**options), click.echo)


@main.command()
@click.option("--weights", help="Such as 'hw01=2,hw02=1'.  [default: equal]")
@click.option(
    "--drop-lowest",
    metavar="N",
    type=click.IntRange(0),
    default=0,
    help="Omit each student's N lowest homeworks.",
)
def totals(weights: str | None, drop_lowest: int) -> None:
    """Write grades/totals.csv: a row per student, over every graded homework."""
    from .classroom.term_scores import report_totals

    report_totals(weights, drop_lowest, click.echo)
