from tutorlib import datasets
from tutorlib.i18n import use_language


def test_chinese_names_are_opt_in_and_follow_the_language():
    assert datasets.cities("CN", localize=True)["name"][0] == "Shanghai"
    with use_language("zh_CN"):
        assert datasets.cities("CN")["name"][0] == "Shanghai"
        names = datasets.cities("CN", localize=True)["name"]
        assert datasets.cities("FR", localize=True)["name"][0] == "Paris"
    assert names[:4].tolist() == ["上海", "北京", "深圳", "广州"]


def test_the_largest_chinese_cities_have_names_that_the_bundled_font_covers():
    with use_language("zh_CN"):
        names = datasets.cities("CN", localize=True)["name"]
    is_chinese = names.str.fullmatch("[一-鿿]+")
    assert is_chinese[:200].all() and is_chinese.mean() > 0.75
    text = "".join(names[is_chinese])
    assert text.encode("gb2312").decode("gb2312") == text


def test_wuzhong_has_its_own_population_and_rows_stay_sorted():
    cities = datasets.cities("CN")
    assert cities.set_index("name")["population"]["Wuzhong"] == 1_382_713
    assert cities["population"].is_monotonic_decreasing
