import re
from functools import cache
from string import Formatter

import pytest
from babel.messages import pofile

from genlab.language import _, lazy_gettext, lazy_pgettext, pgettext, speaking, translate
from genlab.locale.update import DOMAINS, catalogue_path, messages


@cache
def catalogue(domain):
    with catalogue_path("zh", domain).open("rb") as source:
        return pofile.read_po(source)


def by_key(entries):
    return {(message.context, message.id): message for message in entries if message.id}


def fields(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name and name.isascii()}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_message_is_translated_and_none_is_left_over(domain):
    """To mend a failure, run `python -m genlab.locale.update` and fill in the gaps."""
    translated = by_key(catalogue(domain))
    assert translated.keys() == by_key(messages(domain)).keys()
    for message in translated.values():
        english, chinese = message.id, forms(message.string)[0]
        assert chinese, english
        assert not message.fuzzy, english
        assert fields(chinese) <= fields(forms(english)[-1]) | {"count"}, english
        if len(re.findall(r"\b[a-z]{3,}\b", re.sub(r"\{.*?\}|\\\w+", "", forms(english)[0]))) > 3:
            assert re.search("[\u4e00-\u9fff]", chinese), english


def test_a_message_means_one_thing_in_all_catalogues():
    """They are searched in turn, so a second meaning would never be found."""
    seen, clashes = {}, []
    for domain in DOMAINS:
        for key, message in by_key(catalogue(domain)).items():
            if seen.setdefault(key, message.string) != message.string:
                clashes.append((key, seen[key], domain, message.string))
    assert clashes == []


def test_only_marked_text_is_translated():
    label = lazy_gettext("Reset")
    with speaking("zh"):
        assert (label, translate(label), translate("Reset")) == ("Reset", "重置", "Reset")
        assert _("Play {label}", label="{x} Reset") == "播放{x} Reset"
    assert translate(label) == "Reset"


def test_a_context_tells_the_senses_of_a_word_apart():
    label = lazy_pgettext("of a car", "weight")
    assert label == translate(label) == pgettext("of a car", "weight") == "weight"
    with speaking("zh"):
        assert (translate(label), pgettext("of a car", "weight"), _("weight")) == (
            "车重",
            "车重",
            "权重",
        )
