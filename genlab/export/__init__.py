"""What a user takes away from a study: a report, tables and a script. Nothing touches the disk."""

from genlab.export.report import html_report
from genlab.export.script import script_bundle
from genlab.export.sheets import out_of_fold_csv, predictions_csv, remedies_csv, scores_csv, to_csv

__all__ = [
    "html_report",
    "out_of_fold_csv",
    "predictions_csv",
    "remedies_csv",
    "scores_csv",
    "script_bundle",
    "to_csv",
]
