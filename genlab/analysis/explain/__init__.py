"""What a study's model relies on, what would change its answer, and how far to trust it.

    found = explain(plan, comparison.chosen, comparison.baseline, model=model, progress=progress)

`explain` is the one slow call: it refits the model on each fold, and never scores the test rows.
An `Explanation` is plain data with no words in it. It pickles, and a saved study holds it. Its
fields' comments say the rest.

    found.importance_frame()            # DataFrame: column, importance, se
    found.columns                       # most important first: kind, limits, step, levels
    found.ranges.around(predictions)    # low, high; `ranges` is None for classes
    found.ranges.coverage_on(test.y, test.predictions)
    row_warnings(found.columns, frame)  # a text for each row of a typed table; "" if all is well

A `WhatIf` adds the fitted model. Keep one for as long as the model, since it remembers curves.

    what_if = WhatIf(plan, model, found)
    what_if.effect("tenure").frame()    # DataFrame: value, prediction; any column, any class
    row = what_if.typical_row           # or what_if.search("7590-VHVEG")[0], or a chart's click
    what_if.values(row)                 # {column: value}, to start the controls from
    what_if.predict(row, {"tenure": 24, "Contract": "Two year"}, along="tenure")
    what_if.shift(Change("MonthlyCharges", "add", 10, where="Contract", equals="One year"))

A row is a position in `plan.frame`, and sentences count from 1. A value is a number, a level, a
date as ISO text (or as days since 1970, as its slider has it), or None for a gap. Pass the input
that is being dragged as `along`: every step after the first is then a look-up.

`sentences` words each result in the viewer's language, when it is called. `genlab.charts.explain`
draws them, and its `clicked_row` turns a click into a row. docs/explanations.md has the methods.
"""

from genlab.analysis.explain.columns import Column, Value
from genlab.analysis.explain.effects import Effect
from genlab.analysis.explain.explanation import Explanation, explain
from genlab.analysis.explain.unusual import row_warnings
from genlab.analysis.explain.what_if import Change, RowPrediction, Shift, WhatIf

__all__ = [
    "Change",
    "Column",
    "Effect",
    "Explanation",
    "RowPrediction",
    "Shift",
    "Value",
    "WhatIf",
    "explain",
    "row_warnings",
]
