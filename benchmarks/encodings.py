"""Count the generated tables whose encoding is detected: `python -m benchmarks.encodings`."""

import random
from collections import Counter
from itertools import product

from babel import Locale

from tutorlib.datasets.decoding import decode_text
from tutorlib.errors import UserError

LOCALES = {
    "cp1252": ["de", "fr", "es", "pt"],
    "gbk": ["zh_Hans"],
    "big5": ["zh_Hant"],
    "cp932": ["ja"],
    "cp949": ["ko"],
    "cp1251": ["ru"],
    "cp1250": ["pl", "cs"],
}
WORD_COUNTS = [1, 3, 30]
TABLE_COUNT = 200


def generate_table(rng: random.Random, encoding: str, word_count: int) -> str:
    """Return 300 numeric rows, of which `word_count` have a non-ASCII country name."""
    territories = Locale.parse(rng.choice(LOCALES[encoding])).territories.values()
    words = [
        word
        for word in territories
        if not word.isascii()
        and word.encode(encoding, "ignore").decode(encoding) == word
    ]
    names = rng.sample(words, word_count) + ["other"] * (300 - word_count)
    rng.shuffle(names)
    return "name;x\n" + "".join(f"{name};{rng.random():.3f}\n" for name in names)


def classify_outcome(text: str, encoding: str) -> str:
    try:
        return "right" if decode_text(text.encode(encoding)) == text else "misread"
    except UserError:
        return "refused"


if __name__ == "__main__":
    rng = random.Random(0)
    for encoding, word_count in product(LOCALES, WORD_COUNTS):
        tables = (generate_table(rng, encoding, word_count) for _ in range(TABLE_COUNT))
        outcomes = Counter(classify_outcome(table, encoding) for table in tables)
        print(f"{encoding:7} {word_count:2} names: {dict(outcomes)}")
