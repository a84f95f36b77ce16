"""Each page's scenarios, by the page's file stem.

Settings are spelt exactly as a link spells them, with the defaults left out, so a page is showing a
scenario when its query equals them. A sentence holds only then.
"""

from genlab.teaching import measuring, mending
from genlab.teaching.parts import Scenario

SCENARIOS: dict[str, tuple[Scenario, ...]] = measuring.SCENARIOS | mending.SCENARIOS
