"""The board's own words. Its scripts hold none, so that all of them are translated here."""

from genlab.language import later

WORDS = {
    "offline": later(
        "The server is not answering. Your settings are kept, "
        "and the charts will catch up when it is back."
    ),
    "noAnswer": later("The server did not answer."),
    "preparing": later("Preparing {name}…"),
    "loading": later("Loading {name}…"),
    "pasted": later("pasted cells"),
    "pasteMore": later("Paste at least two rows of cells."),
    "forget": later("Forget"),
    "computing": later("Computing"),
    "exact": later("{label}, exact value"),
    "play": later("Play"),
    "pause": later("Pause"),
    "playing": later("Play {label}"),
    "page": later("Page"),
    "tools": later("Tools"),
    "scenarios": later("Scenarios"),
    "reset": later("Reset"),
    "pin": later("Pin"),
    "share": later("Share"),
    "code": later("Code"),
    "tour": later("Tour"),
    "present": later("Present"),
    "back": later("Back"),
    "next": later("Next"),
    "reveal": later("Reveal"),
    "close": later("Close"),
    "copy": later("Copy"),
    "copied": later("Copied"),
    "copyLink": later("Copy link"),
    "link": later("A link to this exact view"),
    "needsFile": later("The link does not hold your table. Whoever opens it needs the file."),
    "local": later(
        "Only this machine can open it. Start genlab with --host 0.0.0.0 to get a QR code for "
        "the hall."
    ),
    "qr": later("QR code of the link"),
    "hide": later("Hide controls"),
    "embed": later("To embed it in slides or a course site"),
    "script": later("A script that prints the numbers on screen"),
    "save": later("Download"),
    "chartMenu": later("Menu of the chart: {title}"),
    "fill": later("Fill the screen"),
    "unfill": later("Back to all charts"),
    "png": later("Save as PNG"),
    "svg": later("Save as SVG"),
    "csv": later("Save the numbers as CSV"),
    "axes": later("{y} against {x}"),
    "crosshair": later("Arrow keys move a crosshair, and Enter clicks there."),
}
