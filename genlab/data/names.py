"""The built-in data sets' columns and classes, as text that can be translated."""

from collections.abc import Iterable

from genlab.language import lazy_gettext, lazy_pgettext

_MEASURES = [
    lazy_gettext("radius"),
    lazy_gettext("texture"),
    lazy_gettext("perimeter"),
    lazy_gettext("area"),
    lazy_gettext("smoothness"),
    lazy_gettext("compactness"),
    lazy_gettext("concavity"),
    lazy_gettext("concave points"),
    lazy_gettext("symmetry"),
    lazy_gettext("fractal dimension"),
]
_NAMES = [
    lazy_pgettext("of a car", "weight"),
    lazy_gettext("cylinders"),
    lazy_gettext("displacement"),
    lazy_gettext("horsepower"),
    lazy_gettext("acceleration"),
    lazy_gettext("year"),
    lazy_gettext("age"),
    lazy_gettext("sex"),
    lazy_gettext("bmi"),
    lazy_gettext("bp"),
    lazy_gettext("sepal length (cm)"),
    lazy_gettext("sepal width (cm)"),
    lazy_gettext("petal length (cm)"),
    lazy_gettext("petal width (cm)"),
    lazy_gettext("setosa"),
    lazy_gettext("versicolor"),
    lazy_gettext("virginica"),
    lazy_gettext("bill length (mm)"),
    lazy_gettext("bill depth (mm)"),
    lazy_gettext("flipper length (mm)"),
    lazy_gettext("body mass (g)"),
    lazy_gettext("Adelie"),
    lazy_gettext("Chinstrap"),
    lazy_gettext("Gentoo"),
    lazy_gettext("malignant"),
    lazy_gettext("benign"),
    *(lazy_gettext("mean {measure}", measure=measure) for measure in _MEASURES),
    *(lazy_gettext("{measure} error", measure=measure) for measure in _MEASURES),
    *(lazy_gettext("worst {measure}", measure=measure) for measure in _MEASURES),
]
_BY_ENGLISH = {str(name): name for name in _NAMES}


def translatable(names: Iterable[object]) -> tuple[str, ...]:
    """The same names. Codes, such as a pixel's, stay plain."""
    return tuple(_BY_ENGLISH.get(str(name), str(name)) for name in names)
