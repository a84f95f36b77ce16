"""The board's own words. Its scripts hold none, so that all of them are translated here."""

from functools import cache

from genlab.language import lazy_gettext, lazy_pgettext, speaking, translate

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
    "restart": lazy_gettext("Start again"),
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
    # Lectures and rooms
    "lectures": lazy_gettext("Lectures"),
    "steps": lazy_pgettext("of a lecture", "Steps"),
    "notes": lazy_gettext("Notes"),
    "room": lazy_gettext("Room"),
    "showAll": lazy_gettext("Show all charts and controls"),
    "showTally": lazy_gettext("Show votes"),
    "start": lazy_gettext("Start"),
    "edit": lazy_gettext("Edit"),
    "builtIn": lazy_gettext("The built-in tour"),
    "openLecture": lazy_gettext("Open a lecture’s file"),
    "write": lazy_gettext("Write a lecture"),
    "draft": lazy_gettext("Your draft"),
    "untitled": lazy_gettext("My lecture"),
    "locked": lazy_gettext(
        "This server has its lecturer’s files. To open them, follow the link that genlab "
        "printed when it started."
    ),
    "lastCopy": lazy_gettext("{problem} The last good copy is in use."),
    "notHere": lazy_gettext("This lecture opens only in its lecturer’s browser."),
    "noStorage": lazy_gettext(
        "This browser is not keeping your work. Download it before you reload."
    ),
    "replaceDraft": lazy_gettext("Replace your draft with this lecture?"),
    "addView": lazy_gettext("Add this view"),
    "addReveal": lazy_gettext("Use this view after Reveal"),
    "stepCount": lazy_gettext("Steps so far: {count}"),
    "stepNumber": lazy_gettext("Step {number}"),
    "lectureTitle": lazy_gettext("The lecture’s title"),
    "stepTitle": lazy_gettext("Title of step {number}"),
    "stepText": lazy_gettext("Link and words of step {number}"),
    "syntax": lazy_gettext(
        "Below a step’s link, type the words for the hall. Start a note with “>”, a choice "
        "with “- [ ]” and the right choice with “- [x]”."
    ),
    "up": lazy_gettext("Move up"),
    "down": lazy_gettext("Move down"),
    "remove": lazy_gettext("Remove this step"),
    "removeStep": lazy_gettext("Remove “{title}”?"),
    "popupBlocked": lazy_gettext(
        "The browser blocked the window for your notes. Allow pop-ups for this site."
    ),
    "upNext": lazy_gettext("Next step"),
    "theEnd": lazy_gettext("The end"),
    "resetClock": lazy_gettext("Reset the clock"),
    "plan": lazy_gettext("This step is due at minute {minute} of {minutes}"),
    "export": lazy_gettext("Export"),
    "aboutExport": lazy_gettext(
        "One HTML file for students to take home. It needs no server and no network, and holds "
        "the questions’ answers but none of your notes."
    ),
    "youWereRight": lazy_gettext("Your answer was right."),
    "youWereWrong": lazy_gettext("Your answer was not right."),
    "joinAt": lazy_gettext("Scan this, or open {address} and type the code"),
    "roomLocal": lazy_gettext(
        "Phones cannot reach this server, which listens on this machine only. Start it with "
        "“genlab --host 0.0.0.0”, and put the phones on the same network."
    ),
    "joined": lazy_gettext("Joined: {count}"),
    "answered": lazy_gettext("Answered: {count}"),
    "saveTallies": lazy_gettext("Download the tallies"),
    "endRoom": lazy_gettext("End the room"),
    "reallyEnd": lazy_gettext(
        "End the room? Its votes will be lost unless you have downloaded them."
    ),
    "joinRoom": lazy_gettext("Join a room"),
    "join": lazy_gettext("Join"),
    "roomCode": lazy_gettext("The room’s code"),
    "leave": lazy_gettext("Leave the room"),
    "follow": lazy_gettext("Back to the lecture"),
    "waiting": lazy_gettext("Waiting for the lecturer…"),
    "reconnecting": lazy_gettext("Connecting to the room…"),
    "voted": lazy_gettext("Your vote is in. You can change it until the answer is revealed."),
    "sending": lazy_gettext("Sending your vote…"),
    "votingOver": lazy_gettext("Voting has closed."),
    "right": lazy_gettext("Right answer"),
    "noRoom": lazy_gettext(
        "No room is open under this code. This page will join it as soon as one is."
    ),
    "roomFull": lazy_gettext("This room is full."),
    "roomEnded": lazy_gettext("The lecturer has ended this room."),
    "tooManyRooms": lazy_gettext("The server has too many rooms open. Try again later."),
    "codeTaken": lazy_gettext("Another room has this code. End this one, and open a new one."),
}


@cache
def words_in(lang: str) -> dict[str, str]:
    with speaking(lang):
        return {key: translate(text) for key, text in WORDS.items()}
