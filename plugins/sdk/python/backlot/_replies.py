"""What tools return."""

import base64

from ._values import encode
from .shapes.browser import Picture
from .shapes.core import Content, ContentImage, ContentText, Reply


def image(data: bytes, mime_type: str = "image/png") -> ContentImage:
    """A PNG or JPEG picture, as a block of a reply. The host scales it down to what clients take."""
    return ContentImage(data=base64.b64encode(data).decode(), mime_type=mime_type)


def reply(*blocks: object, is_error: bool = False) -> Reply:
    """A reply of several blocks. A string is text, a page's picture or an `image` is shown, and the rest is JSON."""
    return Reply(content=[_block(block) for block in blocks], is_error=is_error)


def _block(value: object) -> Content:
    if isinstance(value, Content):
        return value
    if isinstance(value, Picture):
        return ContentImage(data=value.data, mime_type=f"image/{value.format}")
    return ContentText(text=value if isinstance(value, str) else encode(value))
