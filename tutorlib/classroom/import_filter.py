"""Import this before nbformat, in a grading process, to save a second at each start.

If rfc3987_syntax is installed, jsonschema compiles its grammar on import. It validates
IRIs, which no notebook's schema has.
"""

import sys

sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
