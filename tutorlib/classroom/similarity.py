"""Find pairs of submissions that share unusual code. The result changes no score."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from textwrap import dedent

from nbformat import NotebookNode

from ..course.files import write_atomically
from .code_fingerprints import Fingerprints, compute_fingerprints
from .spreadsheet_text import format_csv

# A fingerprint is common if more students have it than both of these allow.
MAX_SHARING_COUNT, MAX_SHARING_FRACTION = 3, 0.05
# Two answers match if they share this many rare fingerprints, and this fraction of the
# rare fingerprints of the one that has fewer.
MIN_ANSWER_FINGERPRINTS, MIN_ANSWER_FRACTION = 20, 0.7
MIN_PAIR_FINGERPRINTS = 60  # in all the matching answers of a reported pair
MARKDOWN_CODE = re.compile(r"```\w*\n(.*?)```|`([^`\n]+)`", re.DOTALL)

type StudentPair = tuple[str, str]
type CodeLines = list[tuple[str, bool]]  # each line, and whether it is shared


@dataclass(frozen=True)
class SimilarCell:
    """Two matching answers in the cell with grade id `name`."""

    name: str
    first_lines: CodeLines
    second_lines: CodeLines


@dataclass(frozen=True)
class SimilarPair:
    first_student: str
    second_student: str
    similarity: float  # the shared fraction of the rare code of whoever has less of it
    cells: list[SimilarCell]


def list_given_fingerprints(source_notebook: NotebookNode) -> set[int]:
    """Return the fingerprints of the code, stubs and hints in `source_notebook`."""
    snippets = []
    for cell in source_notebook.cells:
        if cell.cell_type == "code":
            snippets.append(cell.source)
        else:
            snippets += [dedent("".join(m)) for m in MARKDOWN_CODE.findall(cell.source)]
    return {key for snippet in snippets for key in compute_fingerprints(snippet)}


def match_answers(
    answers: dict[str, Fingerprints], given: set[int], max_sharing_count: float
) -> tuple[dict[StudentPair, set[int]], dict[str, int]]:
    """Compare the `answers` to one exercise, by student.

    A fingerprint is rare if it is not in `given` and at most `max_sharing_count`
    students have it. Returns the rare fingerprints that each matching pair shares, and
    each student's number of rare fingerprints.
    """
    students_by_fingerprint = defaultdict(list)
    for student in sorted(answers):
        for fingerprint in answers[student].keys() - given:
            students_by_fingerprint[fingerprint].append(student)
    rare_counts = dict.fromkeys(answers, 0)
    shared: dict[StudentPair, set[int]] = defaultdict(set)
    for fingerprint, students in students_by_fingerprint.items():
        if len(students) <= max_sharing_count:
            for student in students:
                rare_counts[student] += 1
            for pair in combinations(students, 2):
                shared[pair].add(fingerprint)
    matches = {
        pair: fingerprints
        for pair, fingerprints in shared.items()
        if len(fingerprints) >= MIN_ANSWER_FINGERPRINTS
        and len(fingerprints) >= MIN_ANSWER_FRACTION * min(rare_counts[s] for s in pair)
    }
    return matches, rare_counts


def mark_shared_lines(code: str, shared: set[int]) -> CodeLines:
    """Return the lines of `code`, marking those in the fingerprints `shared`."""
    fingerprints = compute_fingerprints(code)
    line_numbers = {number for key in shared for number in fingerprints[key]}
    return [(line, n in line_numbers) for n, line in enumerate(code.split("\n"), 1)]


def find_similar_pairs(
    answers: dict[str, dict[str, str]], source_notebook: NotebookNode
) -> list[SimilarPair]:
    """Return the similar pairs in `answers`, with the most shared code first.

    `answers` maps each student to their code by grade id. Code that `source_notebook`
    gives, and code that many students share, is ignored.
    """
    given = list_given_fingerprints(source_notebook)
    max_sharing_count = max(MAX_SHARING_COUNT, MAX_SHARING_FRACTION * len(answers))
    shared_by_pair: dict[StudentPair, dict[str, set[int]]] = defaultdict(dict)
    rare_totals = dict.fromkeys(answers, 0)
    for name in dict.fromkeys(name for cells in answers.values() for name in cells):
        fingerprints = {
            student: compute_fingerprints(cells.get(name, ""))
            for student, cells in answers.items()
        }
        matches, rare_counts = match_answers(fingerprints, given, max_sharing_count)
        for student, count in rare_counts.items():
            rare_totals[student] += count
        for pair, shared in matches.items():
            shared_by_pair[pair][name] = shared
    shared_counts = {
        pair: sum(map(len, cells.values())) for pair, cells in shared_by_pair.items()
    }
    return [
        SimilarPair(
            *pair,
            similarity=shared_counts[pair] / min(rare_totals[s] for s in pair),
            cells=[
                SimilarCell(
                    name, *(mark_shared_lines(answers[s][name], shared) for s in pair)
                )
                for name, shared in shared_by_pair[pair].items()
            ],
        )
        for pair in sorted(shared_counts, key=lambda pair: (-shared_counts[pair], pair))
        if shared_counts[pair] >= MIN_PAIR_FINGERPRINTS
    ]


def write_similarity_table(pairs: list[SimilarPair], output_path: Path) -> None:
    """Write `pairs` to the CSV file `output_path`."""
    header = "first_student", "second_student", "similarity", "answers"
    rows = [
        (
            p.first_student,
            p.second_student,
            p.similarity,
            " ".join(c.name for c in p.cells),
        )
        for p in pairs
    ]
    write_atomically(output_path, format_csv([header, *rows]))
