"""Words for the plugin's author, on the host's standard error, and progress for whoever waits."""

from . import _host


def debug(message: object) -> None:
    """A line that is shown only with `BACKLOT_LOG=debug`."""
    _host.log.write(_host.log.Level.DEBUG, str(message))


def info(message: object) -> None:
    """A line about the ordinary course of things."""
    _host.log.write(_host.log.Level.INFO, str(message))


def warning(message: object) -> None:
    """A line about something that went wrong, though the plugin goes on."""
    _host.log.write(_host.log.Level.WARNING, str(message))


def error(message: object) -> None:
    """A line about a failure."""
    _host.log.write(_host.log.Level.ERROR, str(message))


def progress(done: float, total: float | None = None, message: str = "") -> None:
    """Tells the client or the terminal how far this call or job is. `done` should rise."""
    _host.log.progress(float(done), None if total is None else float(total), message)
