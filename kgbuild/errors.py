"""The one exception that users are meant to see."""


class KgbuildError(Exception):
    """A problem that the user can mend. The message names the place, the cause and the remedy."""
