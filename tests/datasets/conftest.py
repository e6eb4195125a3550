import pytest
from openpyxl import Workbook

from tutorlib import load_table


@pytest.fixture
def load_text(tmp_path):
    """Return a function that writes text to a file and calls `load_table` on it."""

    def write_and_load(text, file_encoding="utf-8", /, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(file_encoding))
        return load_table(path, **options)

    return write_and_load


@pytest.fixture
def load_rows(load_text):
    return lambda rows, **options: load_text(rows.replace(" / ", "\n"), **options)


@pytest.fixture
def write_workbook(tmp_path):
    """Return a function that saves rows as xlsx, with number formats by cell address."""

    def write_sheets(number_formats=None, **sheets):
        workbook, path = Workbook(), tmp_path / "table.XLSX"
        workbook.remove(workbook.active)
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        for address, number_format in (number_formats or {}).items():
            sheet[address].number_format = number_format
        workbook.save(path)
        return path

    return write_sheets
