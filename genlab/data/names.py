"""The built-in data sets' columns and classes, as text that can be translated."""

from collections.abc import Iterable

from genlab.language import later, pgettext_later

_MEASURES = [
    later("radius"),
    later("texture"),
    later("perimeter"),
    later("area"),
    later("smoothness"),
    later("compactness"),
    later("concavity"),
    later("concave points"),
    later("symmetry"),
    later("fractal dimension"),
]
_NAMES = [
    pgettext_later("of a car", "weight"),
    later("cylinders"),
    later("displacement"),
    later("horsepower"),
    later("acceleration"),
    later("year"),
    later("age"),
    later("sex"),
    later("bmi"),
    later("bp"),
    later("sepal length (cm)"),
    later("sepal width (cm)"),
    later("petal length (cm)"),
    later("petal width (cm)"),
    later("setosa"),
    later("versicolor"),
    later("virginica"),
    later("bill length (mm)"),
    later("bill depth (mm)"),
    later("flipper length (mm)"),
    later("body mass (g)"),
    later("Adelie"),
    later("Chinstrap"),
    later("Gentoo"),
    later("malignant"),
    later("benign"),
    *(later("mean {measure}", measure=measure) for measure in _MEASURES),
    *(later("{measure} error", measure=measure) for measure in _MEASURES),
    *(later("worst {measure}", measure=measure) for measure in _MEASURES),
]
_BY_ENGLISH = {str(name): name for name in _NAMES}


def translatable(names: Iterable[object]) -> tuple[str, ...]:
    """The same names. Codes, such as a pixel's, stay plain."""
    return tuple(_BY_ENGLISH.get(str(name), str(name)) for name in names)
