import random

import pytest
from babel import Locale

from tutorlib.datasets.decoding import decode_text
from tutorlib.errors import UserError

UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16"]

REGIONAL_WORDS = [
    ("城市", "big5"),
    ("都市", "shift_jis"),
    ("город", "cp1251"),
]
UNDETECTED_WORDS = [("Łódź", "cp1250"), ("city", "utf-16-le")]


def list_country_names(locale, encoding):
    names = Locale.parse(locale).territories.values()
    return [n for n in names if n.encode(encoding, "ignore").decode(encoding) == n]


def format_name_table(names):
    return "name;x\n" + "".join(f"{name};{len(name)}\n" for name in names)


def create_rows(row_count):
    return "".join(f"{index / 7:.3f},{index},2\n" for index in range(row_count))


@pytest.mark.parametrize("row_count", [3, 300, 3000])
@pytest.mark.parametrize(
    ("header", "encoding"),
    [
        *(("面积,价格,楼层", encoding) for encoding in [*UNICODE_ENCODINGS, "gbk"]),
        ("id,年龄,x", "gbk"),
        ("面積,價格,樓層", "big5"),
        ("面積,価格,階数", "cp932"),
        ("площадь,цена,этаж", "cp1251"),
        ("price £,t °C,x", "cp1252"),
        ("Größe,Höhe,x", "cp1252"),
        ("année,durée,x", "cp1252"),
        ("año,t °C,price €", "cp1252"),
    ],
)
def test_non_ascii_header_above_numeric_rows(header, encoding, row_count):
    text = f"{header}\n{create_rows(row_count)}"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_non_ascii_character_after_200_kb(encoding):
    text = create_rows(20_000) + "José,1,2\n"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("seed", range(20))
def test_few_windows_1252_names_in_a_long_table(seed):
    rng = random.Random(seed)
    names = rng.choices(["Ann", "Bob", "Carla", "David"], k=500)
    names[::200] = rng.sample(["José", "Zoë", "Müller", "Søren", "João", "Nuñez"], 3)
    text = format_name_table(names)
    assert decode_text(text.encode("cp1252")) == text


def test_big_endian_utf_16():
    assert decode_text("\ufeff城市,x".encode("utf-16-be")) == "城市,x"


@pytest.mark.parametrize("name", ["München", "Besançon", "Málaga", "Orléans", "Søren"])
def test_windows_1252_names(name):
    text = f"name;x\n{name};1\nRoma;2\n"
    assert decode_text(text.encode("cp1252")) == text


@pytest.mark.parametrize(("text", "encoding"), REGIONAL_WORDS)
def test_regional_encoding_is_detected_and_reported(load_text, text, encoding):
    with pytest.warns(UserWarning, match="encoding="):
        table = load_text(f"{text},x\na,1\n", encoding)
    assert list(table) == [text, "x"]


@pytest.mark.parametrize(("text", "encoding"), UNDETECTED_WORDS)
def test_undetected_encoding_is_refused(load_text, text, encoding):
    with pytest.raises(UserError, match="encoding="):
        load_text(f"{text},x\na,1\n", encoding)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "encoding"), [*REGIONAL_WORDS, *UNDETECTED_WORDS, ("도시", "cp949")]
)
def test_explicit_encoding(load_text, text, encoding):
    table = load_text(f"{text},x\na,1\n", encoding, encoding=encoding)
    assert list(table) == [text, "x"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("locale", "encoding"),
    [("de", "cp1252"), ("fr", "cp1252"), ("zh", "gbk"), ("ja", "utf-16")],
)
def test_common_encoding_needs_no_warning(load_text, locale, encoding):
    names = list_country_names(locale, encoding)
    table = load_text(format_name_table(names), encoding)
    assert table["name"].tolist() == names


@pytest.mark.parametrize(
    ("locale", "encoding"),
    [
        *(("zh_Hant", "big5"), ("ja", "cp932"), ("ru", "cp1251")),
        *(("es", "cp1252"), ("pt", "cp1252"), ("en", "cp1252")),
    ],
)
def test_column_of_country_names(locale, encoding):
    text = format_name_table(list_country_names(locale, encoding))
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "no-such-codec"])
def test_wrong_encoding_raises(encoding):
    with pytest.raises(UserError, match="encoding="):
        decode_text("城市".encode("gbk"), encoding)
