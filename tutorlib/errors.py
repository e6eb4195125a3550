"""The error that the command line reports without a traceback."""


class UserError(ValueError):
    """An error that the user can correct. Its message names the cause and the remedy."""
