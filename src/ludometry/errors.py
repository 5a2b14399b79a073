"""Every error that ludometry raises on purpose. Each message names the place and the fix."""


class LudometryError(Exception):
    """The base of all our errors."""


class InputError(LudometryError, ValueError):
    """Input is malformed, missing or past a limit."""


class ImpossibleError(InputError):
    """Input is well formed, but nothing can satisfy it."""
