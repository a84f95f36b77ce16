"""The study of a user's table, in stages that keep nothing between calls.

    plan = make_plan(table, Options("price"))
    comparison = compare(plan)
    found = skill(plan, comparison)
    advice = remedies(plan, comparison, found)
    test = open_test(plan, comparison.chosen.setting)
    print(Study(plan, comparison, found, advice, test))

Each slow stage takes `progress`, which is called with the share done and may raise to cancel.
"""

from genlab.analysis.coefficients import Coefficients, coefficients_of
from genlab.analysis.final import FinalModel, HoldoutResult, final_model, open_test
from genlab.analysis.lesson_data import numeric_view
from genlab.analysis.planning.build import make_plan
from genlab.analysis.planning.checks import RULES, TITLES, Finding
from genlab.analysis.planning.options import Options
from genlab.analysis.planning.plan import Plan
from genlab.analysis.planning.structure import Grouping
from genlab.analysis.saved import load_study
from genlab.analysis.search.candidates import ModelSetting, neighbor_counts, strengths
from genlab.analysis.search.comparison import Comparison, compare
from genlab.analysis.search.learning_curve import CurvePoint, curve_table, learning_curves
from genlab.analysis.search.permutation_test import Skill, skill
from genlab.analysis.search.remedies import Advice, Remedy, remedies
from genlab.analysis.search.sweeps import degrees, linear_sweep, neighbor_sweep, path_settings
from genlab.analysis.search.trials import ModelTrial, try_setting, try_settings
from genlab.analysis.study import Study, analyze
from genlab.analysis.thresholds import Threshold, active_threshold, at_threshold, confusion

__all__ = [
    "RULES",
    "TITLES",
    "Advice",
    "Coefficients",
    "Comparison",
    "CurvePoint",
    "FinalModel",
    "Finding",
    "Grouping",
    "HoldoutResult",
    "ModelSetting",
    "ModelTrial",
    "Options",
    "Plan",
    "Remedy",
    "Skill",
    "Study",
    "Threshold",
    "active_threshold",
    "analyze",
    "at_threshold",
    "coefficients_of",
    "compare",
    "confusion",
    "curve_table",
    "degrees",
    "final_model",
    "learning_curves",
    "linear_sweep",
    "load_study",
    "make_plan",
    "neighbor_counts",
    "neighbor_sweep",
    "numeric_view",
    "open_test",
    "path_settings",
    "remedies",
    "skill",
    "strengths",
    "try_setting",
    "try_settings",
]
