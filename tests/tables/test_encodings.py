"""Small, mostly numeric files, as Excel saves them in each country."""

import codecs

import numpy as np
import pytest

from genlab.tables import ENCODINGS, read

# The code page, three names of columns, and some towns.
COUNTRIES = {
    "Germany": ("cp1252", "Stadt Fläche Größe", "Köln München Düsseldorf Berlin"),
    "France": ("cp1252", "région durée coût", "Orléans Besançon Nîmes Paris"),
    "Spain": ("cp1252", "población año tamaño", "Málaga Córdoba León Logroño"),
    "Brazil": ("cp1252", "município preço área", "Goiânia Brasília Maceió Ribeirão"),
    "Poland": ("cp1250", "miejscowość wartość ilość", "Łódź Kraków Gdańsk Wrocław"),
    "Czechia": ("cp1250", "město počet výška", "Plzeň Třebíč Děčín Brno"),
    "Russia": ("cp1251", "город площадь цена", "Москва Омск Казань Пермь"),
    "China": ("gb18030", "城市 面积 房价", "北京 上海 广州 深圳"),
    "Taiwan": ("big5", "城市 面積 房價", "台北 高雄 台中 新竹"),
    "Japan": ("cp932", "都市 面積 価格", "東京 大阪 さいたま 札幌"),
    "Korea": ("cp949", "도시 면적 가격", "서울 부산 대구 인천"),
}


def saved(country, seed):
    rng = np.random.default_rng(seed)
    _encoding, names, towns = COUNTRIES[country]
    labels = rng.choice(towns.split(), rng.choice([10, 40, 300])).tolist()
    rows = [
        names.split(),
        *([town, f"{rng.normal():.2f}", f"{rng.random():.2f}"] for town in labels),
    ]
    return "\r\n".join(map(",;\t"[seed % 3].join, rows)), names.split(), labels


@pytest.mark.parametrize("country", COUNTRIES)
def test_the_code_page_of_each_country(country):
    encoding = COUNTRIES[country][0]
    for seed in range(12):
        text, names, labels = saved(country, seed)
        reading = read(text.encode(encoding))
        assert (list(reading.frame), reading.frame[names[0]].tolist()) == (names, labels)
        assert reading.encoding_name == ENCODINGS[encoding]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("country", ["Germany", "France"])
def test_unicode(country, encoding):
    text, names, labels = saved(country, 0)
    assert read(text.encode(encoding)).frame[names[0]].tolist() == labels


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_far_into_the_file(encoding):
    text = "a,b\n" + "plain,1.5\n" * 60_000 + "Köln,2\nMünchen,3\n"
    assert read(text.encode(encoding)).frame["a"].iloc[-1] == "München"


def test_control_characters_are_no_sign_of_an_encoding():
    assert read(b"a,n\n\x1b[32mok\x1b[0m,1\n").frame["a"].tolist() == ["ok"]


def test_a_wrong_choice_is_named_in_words():
    with pytest.raises(ValueError, match=r"not Unicode \(UTF-8\) text"):
        read("a,n\nKöln,1\n".encode("cp1252"), encoding="utf-8")


def test_the_menu_has_the_names_that_a_reading_reports():
    assert [codecs.lookup(name).name for name in ENCODINGS] == list(ENCODINGS)
