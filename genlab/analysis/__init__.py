"""The study of a user's table, in stages that keep nothing between calls.

    plan = make_plan(table, Options("price"))
    comparison = compare(plan)
    found = skill(plan, comparison)
    advice = remedies(plan, comparison, found)
    test = open_test(plan, comparison.chosen.setting)
    print(Study(plan, comparison, found, advice, test))

Each slow stage takes `progress`, which is called with the share done and may raise to cancel.
"""

from genlab.analysis.candidates import Setting, neighbor_counts, strengths
from genlab.analysis.chance import Skill, skill
from genlab.analysis.checks import RULES, Finding
from genlab.analysis.comparison import Comparison, compare
from genlab.analysis.explore import (
    Coefficients,
    coefficients,
    companions,
    degrees,
    linear_sweep,
    neighbor_sweep,
    sweep_setting,
)
from genlab.analysis.final import FinalModel, Opened, final_model, open_test
from genlab.analysis.growth import learning
from genlab.analysis.lesson_data import numeric_view
from genlab.analysis.options import Options
from genlab.analysis.plan import Plan
from genlab.analysis.planning import make_plan
from genlab.analysis.remedy import Advice, Remedy, remedies
from genlab.analysis.structure import Grouping
from genlab.analysis.study import Study, analyze
from genlab.analysis.thresholds import Threshold, at_threshold, confusion, flagging
from genlab.analysis.trials import Trial, try_setting, try_settings

__all__ = [
    "RULES",
    "Advice",
    "Coefficients",
    "Comparison",
    "FinalModel",
    "Finding",
    "Grouping",
    "Opened",
    "Options",
    "Plan",
    "Remedy",
    "Setting",
    "Skill",
    "Study",
    "Threshold",
    "Trial",
    "analyze",
    "at_threshold",
    "coefficients",
    "companions",
    "compare",
    "confusion",
    "degrees",
    "final_model",
    "flagging",
    "learning",
    "linear_sweep",
    "make_plan",
    "neighbor_counts",
    "neighbor_sweep",
    "numeric_view",
    "open_test",
    "remedies",
    "skill",
    "strengths",
    "sweep_setting",
    "try_setting",
    "try_settings",
]
