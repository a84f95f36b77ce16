"""The board's own words. Its scripts hold none, so that all of them are translated here."""

from genlab.language import lazy_gettext

WORDS = {
    "offline": lazy_gettext(
        "The server is not answering. Your settings are kept, "
        "and the charts will catch up when it is back."
    ),
    "noAnswer": lazy_gettext("The server did not answer."),
    "preparing": lazy_gettext("Preparing {name}…"),
    "loading": lazy_gettext("Loading {name}…"),
    "pasted": lazy_gettext("pasted cells"),
    "pasteMore": lazy_gettext("Paste at least two rows of cells."),
    "forget": lazy_gettext("Forget"),
    "computing": lazy_gettext("Computing"),
    "exact": lazy_gettext("{label}, exact value"),
    "play": lazy_gettext("Play"),
    "pause": lazy_gettext("Pause"),
    "playing": lazy_gettext("Play {label}"),
    "page": lazy_gettext("Page"),
    "tools": lazy_gettext("Tools"),
    "scenarios": lazy_gettext("Scenarios"),
    "reset": lazy_gettext("Reset"),
    "pin": lazy_gettext("Pin"),
    "share": lazy_gettext("Share"),
    "code": lazy_gettext("Code"),
    "tour": lazy_gettext("Tour"),
    "present": lazy_gettext("Present"),
    "back": lazy_gettext("Back"),
    "restart": lazy_gettext("Start the tour again"),
    "next": lazy_gettext("Next"),
    "reveal": lazy_gettext("Reveal"),
    "close": lazy_gettext("Close"),
    "copy": lazy_gettext("Copy"),
    "copied": lazy_gettext("Copied"),
    "copyLink": lazy_gettext("Copy link"),
    "link": lazy_gettext("A link to this exact view"),
    "needsFile": lazy_gettext(
        "The link does not hold your table. Whoever opens it needs the file."
    ),
    "local": lazy_gettext(
        "Only this machine can open it. Start genlab with --host 0.0.0.0 to get a QR code for "
        "the hall."
    ),
    "qr": lazy_gettext("QR code of the link"),
    "hide": lazy_gettext("Hide controls"),
    "embed": lazy_gettext("To embed it in slides or a course site"),
    "script": lazy_gettext("A script that prints the numbers on screen"),
    "save": lazy_gettext("Download"),
    "chartMenu": lazy_gettext("Menu of the chart: {title}"),
    "fill": lazy_gettext("Fill the screen"),
    "unfill": lazy_gettext("Back to all charts"),
    "png": lazy_gettext("Save as PNG"),
    "svg": lazy_gettext("Save as SVG"),
    "csv": lazy_gettext("Save the numbers as CSV"),
    "axes": lazy_gettext("{y} against {x}"),
    "crosshair": lazy_gettext("Arrow keys move a crosshair, and Enter clicks there."),
}
