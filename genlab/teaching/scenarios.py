"""Each page's scenarios, by the page's file stem.

Settings are spelt exactly as a link spells them, with the defaults left out. A scenario's name is
part of the link format.
"""

from collections.abc import Mapping

from genlab.teaching import measuring, mending
from genlab.teaching.parts import Scenario

SCENARIOS: dict[str, tuple[Scenario, ...]] = measuring.SCENARIOS | mending.SCENARIOS


def settings_of(page: str, name: str) -> Mapping[str, str]:
    return next(scenario.settings for scenario in SCENARIOS[page] if scenario.name == name)
