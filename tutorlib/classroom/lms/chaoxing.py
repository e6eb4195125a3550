"""Chaoxing (学习通): `学号-姓名.zip` downloads. Its sheet is a plain list."""

import re

from ..archives import File
from .adapter import Adapter, FileOrigin, get_entry_name

ENTRY = re.compile(r"(?P<id>[A-Za-z]*\d{3,}[A-Za-z0-9]*)-(?P<name>[^\d\s-][^\d]*)")
# What browsers, Jupyter and file managers append to the name of a copy.
COPY_SUFFIX = re.compile(r"( ?\(\d+\)|-Copy\d+| - Copy| copy| - 副本)+$")


class Chaoxing(Adapter):
    name = "Chaoxing"
    has_unique_marker = False
    feedback_instructions = "No bulk upload is known: send each student their page."

    def parse_file(self, file: File) -> FileOrigin | None:
        match = ENTRY.fullmatch(COPY_SUFFIX.sub("", get_entry_name(file)))
        if match and (file.parts[0].endswith(".zip") or not match["name"].isascii()):
            return FileOrigin(match["id"], file.name, match["name"])
        return None
