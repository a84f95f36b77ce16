"""The one kind of exception whose message is meant for users."""


class InputError(ValueError):
    """Something is wrong with a user's data or settings, and the message says what.

    The dashboard and the command show this message as it is. Any other exception is a bug, which
    they log.
    """
