"""Each script is run, and every number that its page shows must be one that it printed."""

import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier

from genlab import NeighborsClassifier
from genlab.data import DATASETS, load
from genlab.errors import InputError
from genlab.experiments import fitting, samples
from genlab.export.scripts import solvers
from genlab.language import speaking
from genlab.numerals import SUPERSCRIPT
from genlab.runtime.session import Session
from genlab.settings import resolve
from genlab.ui.board.downloads import download
from genlab.ui.pages import load_lesson

NUMBER = r"(?<![\w.])(-?(?:\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?|inf|nan))(?!\w)"
KINDS = {"none": "no penalty", "l2": "ridge", "l1": "lasso", "elasticnet": "elastic net"}
METHODS = ["Training score", "Tune on test", "Train, validate, test", "K-fold, then test"]
PICK = r"\w+ = #, \w+ = #"


def overfitting(s, printed):
    new = "cross-validated" if s.data == "mpg" else "true"
    yield "verdict", "training MSE is #", "train MSE"
    yield "verdict", f"{new} MSE is #", f"{new} MSE"
    yield "verdict", "(?:setting gets|falls to) #", f"advised model's {new} MSE"
    yield "verdict", "the degree to #", "advised degree"
    yield "verdict", "alpha = #", "advised alpha"
    yield "verdict", "x = #, causes #", "x of the worst test point", "its share of the test MSE"
    yield "verdict", "test MSE of #", "test MSE"
    for side in ("train", "test"):
        yield "scores", f"{side.title()} # # #", f"{side} MSE", f"{side} RMSE", f"{side} R2"
    yield "coefficients", "largest is #; # of #", "largest weight", "weights at zero"
    yield "coefficients", "Degree 0 has no weights"


def learning_curves(s, printed):
    for name in ("simple", "middling", "complex"):
        labels = f"{name} model, median test MSE", "noise floor"
        yield f"verdict_{name}", "is # on # rows and # on #; the noise floor is #", *labels
        yield f"verdict_{name}", "Held-out MSE is # on # rows and # on #", labels[0]
        yield f"verdict_{name}", "Going to # rows", (labels[0], 3)
        yield f"verdict_{name}", "(?:degree|k) to #", (f"in place of the {name} model", 0)


def bias_variance(s, printed):
    parts = "bias squared", "variance", "noise", "their sum"
    yield "verdict", r"Bias² # \+ variance # \+ noise # = #", *parts
    yield "verdict", "over 120 training sets, the error is # ± #", "measured MSE"
    yield "cloud", "25 training sets"
    yield "dartboard", "x = #", "dartboard at"
    yield "dartboard", "by #, with a scatter of #", "darts off centre by", "their scatter"
    parts = "line, true MSE", "line, bias squared", "cubic, true MSE"
    yield "rival_verdict", "is #, of which # is bias². The cubic’s is #", *parts
    yield "descent_verdict", "peaks at # with #", "double descent, peak of the true MSE"
    yield "descent_verdict", "it is #", ("double descent, true MSE", 0)


def cross_validation(s, printed):
    new = "held-out" if s.data in DATASETS else "true"
    picks = "degree that cross-validation picks", f"its {new} MSE"
    yield "fold_verdict", "MSE of # ± #", "cross-validated MSE"
    yield "fold_verdict", "the true error is #", "true MSE"
    yield "fold_verdict", f"picks degree #, whose {new} error is #", *picks
    yield "fold_verdict", "other # is #", "rows held out", "held-out MSE"
    yield "fold_verdict", "any degree is #", f"best {new} MSE of any degree"
    yield "fold_scores", "From # to #", "the folds' scores"
    yield "protocol_verdict", "score flatters by # ± #", "training score, flatters by"
    yield "protocol_verdict", "test set by # ± #", "tune on test, flatters by"
    yield "protocol_verdict", "nested CV by # ± #", "nested CV, flatters by"
    yield "protocol_verdict", "200 samples"
    for method in [*METHODS, "Nested CV"]:
        columns = "flatters by", "varies by", "true MSE of its pick", "fits"
        labels = (f"{method[0].lower()}{method[1:]}, {column}" for column in columns)
        yield "protocol_table", f"{method} # ± # # # #", *labels
    for when in ("before the split", "inside each fold"):
        yield "leak_verdict", f"{when} scores #% ± #", f"accuracy, choosing {when}"
    yield "leak_verdict", "2,000 features|50%"
    yield "leak_curve", "20 samples|80%"


def grid_search(s, printed):
    honest, peeked = "cross-validation picks", "tuning on the test set picks"
    yield "verdict", rf"It picks {PICK}, which then gets # of # [^(]*\(#", honest, "its test score"
    yield "verdict", rf"set picks {PICK} and reports # \(#", peeked, "it reports"
    yield "verdict", r"# \w+ more", "more than the honest score"
    yield "verdict", "# tries", "settings tried"
    yield "cv_map", f"{PICK} at #% ± #", honest, "its CV accuracy"
    yield "cv_map", "with # other", "others within that error"
    yield "test_map", f"{PICK} at #", peeked, ("it reports", 1)
    yield "test_map", "first of #", "settings that tie on the test set"
    own = ("sliders", 0), "their training accuracy", "their validation accuracy"
    yield "accuracy", r"At \w+ = #: train #%, validation #", *own
    yield "flattery", "by # ± #", "optimism in points"
    yield "flattery", "# of #", "optimism in rows"
    yield "misread", "Misread as #", ("image shown", 1)
    yield "misread", "# of # misread", ("image shown", 0), "misread test images"
    yield "misread", "sliders misread #", "misread test images"


def regularization(s, printed):
    left = "strongest alpha within one standard error", "weights that it leaves"
    yield "verdict", r"at alpha # \(MSE #", "lowest CV MSE at this degree"
    yield "verdict", "error is #, with # of #", *left
    yield "verdict", "λ₁ = # and λ₂ = #", "textbook lambda on |w|", "textbook lambda on w**2"
    yield "verdict", "λ = #", f"textbook lambda on {'w**2' if s.penalty == 'l2' else '|w|'}"
    yield "verdict", "lambda = # with alpha = #", "glmnet"
    yield "heat_map", "degree #, alpha #", "lowest CV MSE of all"
    for kind, name in KINDS.items():
        yield f"fit_{kind}", "MSE: train #, test #", f"{name}, MSE"
        yield f"fit_{kind}", "R²: train #, test #", f"{name}, R2"
        yield f"weights_{kind}", "# of #", f"{name}, weights at zero"
        yield f"shaken_{kind}", "weights: #", f"{name}, length of the weights"
    yield "twin_verdict", "lasso keeps # of the 4", "lasso, near-duplicates kept on average"
    yield "twin_verdict", "net keeps #", "elastic net, near-duplicates kept on average"
    yield "twin_verdict", "makes #", "lasso, distinct choices"
    yield "twin_verdict", "correlation of #", "correlation"
    yield "twin_verdict", "24 samples"
    moves = "no penalty, predictions move by", "ridge, predictions move by"
    yield "jitter_verdict", "by # and ridge’s by #", *moves
    yield "jitter_verdict", "is #", "standard deviation of y"


def geometry(s, printed):
    name, which = KINDS[s.penalty], int(np.abs(printed["lasso, solution"]).argmin())
    yield "verdict", r"t = # [^(]*\(#, #", f"{name}, budget", f"{name}, solution"
    for kind, name in KINDS.items():
        yield f"shape_{kind}", r"\(#, #", f"{name}, solution"
    for way in ("l2", "subgradient", "proximal"):
        yield f"walk_{way}", r"\(#, #", f"{KINDS.get(way, way)} steps reach"
    yield "descent_verdict", f"w{'₁₂'[which]} is #", ("lasso, solution", which)
    yield "descent_verdict", "has it at #", ("subgradient steps reach", which)
    yield "descent_verdict", "step at #", ("proximal steps reach", which)
    yield "descent_verdict", "alpha/2 = #", "ridge's lambda"


def logistic(s, printed):
    own = "training rows misclassified", "new rows misclassified"
    yield "verdict", "misclassifies #% of its training rows and #", *own
    yield "verdict", "(?:setting gets|falls to) #", "new rows that it misclassifies"
    yield "verdict", "the degree to #", "advised degree"
    yield "verdict", "C = #", "advised C"
    winner = printed.get("penalty with the lowest CV log loss", "")
    name = {"l1": "L1", "l2": "L2", "elasticnet": "Elastic net"}.get(winner)
    yield "heat_map", rf"{name} at C = #, with #", "its C", "others within one standard error"
    free = "length with no penalty"
    yield "growth_verdict", r"After # steps \D* length #", (free, 1), (free, 0)
    yield "growth_verdict", "they are at #", "length with the penalty"
    yield "growth_verdict", "optimum at #", "length at the optimum"
    kept = "L1, columns kept", ("L2, columns kept", 0)
    yield "bars_verdict", "keeps # of the # columns and L2 keeps #", *kept
    for kind in ("L1", "L2"):
        yield f"bars_{kind}", "# of #", f"{kind}, weights at zero", (f"{kind}, columns kept", 1)
        yield f"bars_{kind}", "is #, or #", f"{kind}, intercept", f"{kind}, raw intercept"


def priors(s, printed):
    yield "verdict", "alone say #", "MLE"
    yield "verdict", "that to #", "MAP"
    yield "verdict", "= #, knows nothing of priors and finds #", "alpha", "the solver's weight"


def trees(s, printed):
    name = "round" if s.view == "boosting" else "depth"
    best, earlier, verdict = f"best {name} of all", f"best {name} up to this one", r"\w+_verdict"
    yield verdict, "Training MSE is #", "train MSE"
    yield verdict, "true MSE is #", "true MSE"
    yield verdict, "gets #", (best, 1)
    for words, line in (
        ("(?:raise the depth to|go on to round)", best),
        ("(?:lower the depth to|stop at round)", earlier),
        ("average", "largest forest"),
    ):
        yield verdict, f"falls to # if you {words} #", (line, 1), (line, 0)
    yield verdict, "sorts # training rows into #", "training rows", "leaves"
    yield verdict, "of # on average", "mean true MSE of its trees, each alone"
    stop = "round with the lowest validation MSE", "true MSE at that round"
    yield verdict, "pick round #, where it is #", *stop
    yield "other_trees", "10 other samples"


# For each page: a panel, a phrase in it with # for each number, and the printed lines behind them.
PHRASES = {
    page.__name__: page
    for page in (
        overfitting,
        learning_curves,
        bias_variance,
        cross_validation,
        grid_search,
        regularization,
        geometry,
        logistic,
        priors,
        trees,
    )
}
ODD = """
learning_curves?data=mpg
learning_curves?data=mpg&model=knn&rows=100
learning_curves?data=diabetes&x=1&rows=5&seed=2
cross_validation?data=mpg
cross_validation?data=diabetes&split=stratified&rows=80&seed=1
cross_validation?data=mpg&x=0&split=time&degree=2
overfitting?added=0.5:9,-3.4:1,0.5:2&removed=3,17,40&outliers=0.2&test=0.55&seed=7
overfitting?data=step&degree=0&penalty=l1&rows=5&noise=0.05
overfitting?noise=0&rows=256&test=0.55&seed=99999
overfitting?data=sine&degree=40&penalty=l2&alpha=1e-6&rows=300
overfitting?data=cubic&degree=30&penalty=l1&alpha=1e-5
overfitting?data=mpg&degree=3&penalty=elasticnet&l1_ratio=0.3&rows=80&added=250:30&removed=5
overfitting?data=mpg&degree=90&penalty=l2&rows=40
overfitting?degree=2&rows=8&test=0.1&removed=0,1,2,3,4,5,6,7
overfitting?degree=0&penalty=l2&alpha=1000
learning_curves?model=knn&rows=4
learning_curves?data=sine
bias_variance?dial=k&k=4&x=0&data=step&seed=2
bias_variance?dial=alpha&data=cubic&noise=0.5&x=-2.33
bias_variance?degree=20&rows=8
bias_variance?view=limits&rows=12&noise=0.2
cross_validation?split=stratified&data=sine&seed=4&folds=3
cross_validation?split=stratified&rows=12&folds=6&degree=12
cross_validation?split=grouped&rows=21&folds=3&seed=1
grid_search?data=iris&p=1.5&weights=distance&seed=1
grid_search?data=xor&rows=20&folds=8&outliers=0.2&weights=distance&p=2.25
grid_search?data=penguins&model=svm&C=3&gamma=0.05&folds=2
regularization?data=mpg&penalty=elasticnet&l1_ratio=0.8&alpha=2&degree=1&folds=3
regularization?data=diabetes&penalty=l2&standardize=0&seed=2
regularization?view=twins&unlike=0.05&alpha=0.6&l1_ratio=0.9&seed=3
regularization?view=twins&unlike=0.0001&seed=99999
regularization?view=jitter&degree=30&rows=20&outliers=0.1&data=sine
geometry?penalty=elasticnet&l1_ratio=0.25&correlation=-0.95&alpha=0.3
geometry?view=descent&w1=0.3&w2=-2&rate=0.5&step=7&alpha=3
logistic?penalty=none&data=moons&degree=2&rows=60&folds=2
logistic?penalty=none&data=xor&degree=6&rows=30&folds=2
logistic?penalty=elasticnet&data=blobs&degree=2&C=0.5&rows=9
logistic?view=separable&penalty=l1&penalize_intercept=1&steps=300&seed=5
logistic?view=separable&penalty=none&steps=50
logistic?view=weights&table=cancer&folds=2
priors?prior=laplace&weight=-2&rows=40&seed=9
trees?data=step&rows=16&depth=3&noise=0.2&seed=99999
trees?view=forest&trees=2&depth=9&data=sine&rows=100&seed=4
trees?view=boosting&rounds=5&rate=0.03&round_depth=1&data=cubic
"""


def views(page):
    tabs = [
        each.options for each in load_lesson(page).settings.declared.values() if each.name == "view"
    ]
    return ["", *(f"view={view}" for options in tabs for view in list(options)[1:])]


LINKS = dict.fromkeys(
    [f"{page}?{query}" for page in PHRASES for query in views(page)]
    + [
        f"{page}?{urlencode(each.settings)}"
        for page in PHRASES
        for each in load_lesson(page).scenarios
    ]
    + ODD.split()
)


def opened(link):
    page, _, query = link.partition("?")
    asked = dict(parse_qsl(query))
    state = resolve(load_lesson(page).settings, asked)
    assert not state.notices
    return SimpleNamespace(page=page, asked=asked, state=state, s=state.values)


def script(link, session=None):
    with (session or Session()).in_use():
        view = opened(link)
        return download(load_lesson(view.page), {"values": view.asked, "script": True}).decode()


def run(source):
    with redirect_stdout(StringIO()) as output:
        exec(source, {})
    return output.getvalue()


def parsed(output):
    """Each label's numbers, or else its word."""
    printed = {}
    for label, text in (line.split(": ", 1) for line in output.splitlines()):
        numbers = [float(found) for found in re.findall(NUMBER, text)]
        printed[label] = [*printed.get(label, []), *numbers] if numbers else text
    return printed


def words(panel):
    """A panel's text, with its numbers spelt as Python would read them."""
    parts = [panel.get(key, "") for key in ("label", "sentence", "detail", "title", "note")]
    text = " ".join(parts + [cell for row in panel.get("rows", ()) for cell in row])
    for name in DATASETS:
        text = text.replace(load(name).credit, "")
    lowered = {ord(high): chr(low) for low, high in SUPERSCRIPT.items() for high in chr(high)}
    text = re.sub(
        r"(×?)10([⁻⁰¹²³⁴-⁹]+)", lambda m: f"{'' if m[1] else 1}e{m[2].translate(lowered)}", text
    )
    return text.replace("−", "-").replace("undefined", "nan")


def rounds_to(value, shown):
    digits, _, exponent = shown.replace(",", "").partition("e")
    half = 0.5 * 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    if float(digits) == 0 and "." not in digits:
        half = 0
    # The script rounds too, and 1e-9 allows for what should be zero.
    near = half + 5e-6 * abs(value) + 1e-9
    return value == pytest.approx(float(shown.replace(",", "")), abs=near, nan_ok=True)


def compare(view, panels, printed):
    """How many of the page's numbers were checked. Any other number must be a setting."""
    settings = {float(text) for text in view.state.texts().values() if re.fullmatch(NUMBER, text)}
    phrases, checked = list(PHRASES[view.page](view.s, printed)), 0
    for name, panel in panels.items():
        text = words(panel)
        for where, phrase, *labels in phrases:
            pattern = phrase.replace("#", NUMBER)
            if not re.fullmatch(where, name, re.I) or not (found := re.search(pattern, text)):
                continue
            values = np.hstack(
                [[], *(printed[k] if isinstance(k, str) else printed[k[0]][k[1]] for k in labels)]
            )
            for value, shown in zip(values, found.groups(), strict=True):
                assert rounds_to(value, shown), f"{name}: “{found[0]}”, but the script has {value}"
            text, checked = re.sub(pattern, "…", text), checked + len(values)
        for shown in re.findall(NUMBER, text):
            assert any(rounds_to(value, shown) for value in settings), f"{name}: {text}"
    return checked


def check(look, link):
    view, source = opened(link), script(link)
    panels = look(view.page, **view.asked).panels
    assert not [panel for panel in panels.values() if "kind" not in panel]
    assert compare(view, panels, parsed(run(source))) >= 2
    assert max(map(len, source.splitlines())) <= 100
    assert source.isascii()  # so that any editor saves it, and any console prints its labels
    assert ("genlab" in source) <= bool(re.search("# .*scikit-learn", source))


@pytest.mark.filterwarnings("ignore:Too few rows for")  # which a script rightly says of nine rows
@pytest.mark.parametrize("link", LINKS)
def test_the_script_prints_the_numbers_on_screen(look, link):
    check(look, link)


def test_so_does_a_forests(look, monkeypatch, fresh_cache):
    monkeypatch.setattr("genlab.lessons.grid_search.compute.TREES", 3)  # the full forest is slow
    check(look, "grid_search?data=blobs&model=forest&rows=31&depth=4&folds=2")


def test_a_changed_constant_changes_the_answer_and_the_comparison_notices(look):
    source = script("overfitting?degree=10")
    changed = parsed(run(source.replace("\nSEED = 0\n", "\nSEED = 1\n")))
    with pytest.raises(AssertionError, match="but the script has"):
        compare(opened("overfitting?degree=10"), look("overfitting", degree=10).panels, changed)
    other = look("overfitting", degree=10, seed=1).panels
    assert compare(opened("overfitting?degree=10&seed=1"), other, changed)


def test_a_saved_script_runs_by_itself_without_genlab(tmp_path):
    (tmp_path / "lesson.py").write_text(script("overfitting?data=line"))
    (tmp_path / "genlab.py").write_text("raise ImportError")
    command = [sys.executable, "-W", "error", "lesson.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert parsed(done.stdout)["test MSE"] == [pytest.approx(167.94, abs=0.005)]


@pytest.mark.parametrize(
    ("link", "ours"),
    [
        ("overfitting?degree=20", ""),
        ("overfitting?degree=100", "PolynomialRegression"),
        ("overfitting?data=line&penalty=l1&alpha=0.1", ""),
        ("overfitting?data=line&penalty=l1&alpha=1e-6", "PolynomialRegression"),
        ("overfitting?penalty=l2&degree=100", ""),
        ("regularization?penalty=l2", ""),
        ("grid_search?data=moons", ""),
        ("grid_search?data=blobs&noise=0", "NeighborsClassifier"),
        ("grid_search?data=digits", "NeighborsClassifier"),
        ("logistic?view=separable", ""),
    ],
)
def test_genlab_is_called_only_where_it_is_needed(link, ours):
    called = set(re.findall(r"genlab\.([A-Z]\w+)", script(link)))
    assert called == {ours} - {""}


def test_the_lasso_that_goes_to_genlab_defeats_coordinate_descent():
    source = script("overfitting?data=line&penalty=l1&alpha=0.1")
    with pytest.warns(ConvergenceWarning):
        run(source.replace("ALPHA = 0.1", "ALPHA = 1e-6"))


def test_ties_make_scikit_learns_neighbours_differ():
    sample = samples.draw("digits", test=0.4)
    ours, theirs = (
        model.fit(sample.train.X, sample.train.y).predict_proba(sample.test.X)
        for model in (NeighborsClassifier(p=1), KNeighborsClassifier(p=1, algorithm="kd_tree"))
    )
    assert not np.allclose(ours, theirs)


def test_without_noise_the_lowest_perfect_degree_is_best():
    assert parsed(run(script("overfitting?data=cubic&noise=0")))["best unpenalised degree"] == [3]


def test_a_script_is_the_same_in_every_language():
    english = script("overfitting?data=mpg&degree=2")
    with speaking("zh"):
        assert script("overfitting?data=mpg&degree=2") == english


def test_separable_rows_go_to_genlab_only_without_a_penalty():
    assert solvers.SEPARABLE in script("logistic?penalty=none&rows=30")
    assert "LogisticRegression(alpha=1 / C" in script("logistic?rows=30")
    assert "LogisticRegression(alpha=0" in script("logistic?penalty=none&degree=1")


@pytest.mark.parametrize("seed", range(4))
def test_scikit_learn_is_right_up_to_the_safe_degree_and_wrong_well_beyond(seed):
    sample = samples.draw("parabola", seed=seed)
    safe = solvers.safe_degree([sample.train.X], 100)
    source = script(f"overfitting?degree={safe}&seed={seed}")
    assert "genlab" not in source

    def error(degree):
        printed = parsed(run(source.replace(f"DEGREE = {safe}", f"DEGREE = {degree}")))
        exact = fitting.fit(sample, degree, fitting.Penalty()).test.mse
        return abs(printed["test MSE"][0] / exact - 1)

    assert error(safe) < 1e-5
    assert error(50) > 1e-2


@pytest.mark.parametrize(
    ("link", "table"),
    [
        ("overfitting?data=yours", "mpg"),
        ("regularization?data=yours", "mpg"),
        ("grid_search?data=yours", "cancer"),
        ("logistic?view=weights&table=yours", "cancer"),
    ],
)
def test_the_viewers_own_table_is_sent_to_the_studys_script(link, table):
    with pytest.raises(InputError, match="script on the Your data page"):
        script(link, Session(for_lessons=load(table)))


def test_a_table_that_the_view_does_not_use_is_no_obstacle():
    session = Session(for_lessons=load("mpg"))
    link = "regularization?view=twins"
    assert script(f"{link}&data=yours", session) == script(link)


def test_a_page_without_a_script_says_where_to_get_one():
    with pytest.raises(InputError, match="script on the Your data page"):
        download(load_lesson("your_data"), {"values": {}, "script": True})
