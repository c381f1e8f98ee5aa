"""The errors that a user can cause. Their messages are fit to show as they are."""


class KdguiError(Exception):
    """The base of every error that a user can cause."""


class BadArgumentError(KdguiError, ValueError):
    """An argument is malformed, unknown or past a limit."""


class CancelledError(KdguiError):
    """Raised by a progress watcher to stop the work that it watches."""
