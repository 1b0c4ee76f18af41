"""The one exception that users are meant to see."""


class VoxpopError(ValueError):
    """Something is wrong with the input or the options. The message is one sentence that leads to the fix."""
