"""How a page declares its settings, and how the text of a link becomes their values."""

from genlab.settings.kinds import (
    OWN,
    Choice,
    Counter,
    Entries,
    FreeText,
    Items,
    SearchBox,
    Setting,
    Slider,
    Switch,
    Upload,
)
from genlab.settings.resolving import NotReady, Resolved, Settings, once, resolve

__all__ = [
    "OWN",
    "Choice",
    "Counter",
    "Entries",
    "FreeText",
    "Items",
    "NotReady",
    "Resolved",
    "SearchBox",
    "Setting",
    "Settings",
    "Slider",
    "Switch",
    "Upload",
    "once",
    "resolve",
]
