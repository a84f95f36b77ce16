"""The web server: who may use it, its routes, and what it does on starting."""

OPEN_BROWSER = "--open-browser"  # the argument with which the command asks for a browser tab
LECTURE = "--lecture"  # and the one with which it passes on a lecture's file
