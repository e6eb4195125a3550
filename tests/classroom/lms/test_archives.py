"""Zips and directories are listed within limits."""

from datetime import datetime

import pytest

from tests.classroom.factories import write_files, write_zip
from tutorlib.classroom.archives import File, ZipExtractor, list_download_files
from tutorlib.errors import UserError


def expand_zip(path, **limits):
    archive = File((path.name,), path, datetime.min)
    return list(ZipExtractor(path.parent, **limits).expand_archives([archive]))


@pytest.mark.parametrize(
    "name", ["../x.ipynb", "a/../../x", "/x.ipynb", "C:\\x", "..\\x"]
)
def test_path_outside_the_archive_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="leads out of the archive"):
        list_download_files(write_zip(tmp_path / "x.zip", {name: ""}), tmp_path)


def test_size_limits(tmp_path):
    path = write_zip(tmp_path / "x.zip", {"a": bytes(600), "b": bytes(600)})
    assert len(expand_zip(path, max_files=2, max_bytes=1200)) == 2
    for limit in {"max_files": 1}, {"max_bytes": 1199}:
        with pytest.raises(UserError, match="over the limit"):
            expand_zip(path, **limit)


def test_nesting_limit(tmp_path):
    path = write_zip(tmp_path / "x.zip", {"hw.ipynb": "work"})
    for _depth in 2, 3:
        write_zip(path, {"x.zip": path.read_bytes()})
    assert [file.path.read_bytes() for file in expand_zip(path)] == [b"work"]
    with pytest.raises(UserError, match="nested 3 deep"):
        expand_zip(write_zip(path, {"x.zip": path.read_bytes()}))


def test_symbolic_links_are_omitted(tmp_path):
    write_files(tmp_path, {"secret": "", "in/a/hw.ipynb": ""})
    try:
        (tmp_path / "in/a/link").symlink_to(tmp_path / "secret")
    except OSError:
        pytest.skip("This account may not create symbolic links.")
    files = list_download_files(tmp_path / "in", tmp_path)
    assert [file.name for file in files] == ["hw.ipynb"]


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize(
    "names",
    [["学生甲"], ["张三"], ["王伟", "李娜"], ["刘洋", "陈静", "欧阳明", "赵磊"]],
)
def test_names_without_the_utf8_flag_are_decoded(tmp_path, names, encoding):
    encoded_names = [name.encode(encoding) for name in names]
    placeholders = ["QRST"[i] * len(name) for i, name in enumerate(encoded_names)]
    files = {f"0012-{placeholder}.zip": "" for placeholder in placeholders}
    data = write_zip(tmp_path / "x.zip", files).read_bytes()
    for placeholder, name in zip(placeholders, encoded_names):
        data = data.replace(
            placeholder.encode(), name
        )  # zipfile writes no legacy encoding
    (tmp_path / "x.zip").write_bytes(data)
    listed_names = [
        file.name for file in list_download_files(tmp_path / "x.zip", tmp_path)
    ]
    assert listed_names == [f"0012-{name}.zip" for name in names]
