"""Questions for the person behind a call, which no model can answer for them.

The wait does not count towards the call's time. A question fails as `unavailable` where nobody can be asked, and as
`timeout` after 10 minutes. Never ask for a password or a key: use a secret.
"""

from typing import TypeVar

from . import _host
from ._schemas import schema_of
from ._values import convert, decode, encode
from .shapes.person import Answer, Question

__all__ = ["Answer", "Question", "ask", "confirm", "put"]

T = TypeVar("T")


def confirm(message: str) -> bool:
    """Asks for a yes or a no. A question that is put away unanswered is a no."""
    return put(Question(message=message)).action == "accept"


def ask(message: str, form: type[T]) -> T | None:
    """Asks to fill in a dataclass of strings, numbers, booleans, choices and lists of choices. `None` is a no."""
    schema = schema_of(form)
    if not schema.get("properties"):
        raise TypeError(f"A person fills in a dataclass with fields, not {form}.")
    del schema["additionalProperties"]
    answer = put(Question(message=message, schema=schema))
    filled: T | None = convert(form, answer.content) if answer.action == "accept" else None
    return filled


def put(question: Question) -> Answer:
    """Asks a question whose schema is your own, and tells a no from no answer."""
    return decode(Answer, _host.call(_host.person.ask, encode(question)))
