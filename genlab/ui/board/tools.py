"""The tools around the charts. A page says which of them it offers."""

from typing import Literal, get_args

type Tool = Literal[
    "pin",
    "share",
    "code",  # only where the lesson has a script
    "tour",
    "lectures",
    "present",
    "language",
    "pages",  # the menu that replaces the title in presenter mode
    "scenarios",  # with Reset
    "fill",  # in a chart's menu: fill the screen
    "csv",  # in a chart's menu: save its numbers
]

ALL_TOOLS: tuple[Tool, ...] = get_args(Tool.__value__)
