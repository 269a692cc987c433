"""Reads a table from a site that you are signed in to, and can change nothing there."""

from typing import Literal

from backlot import Asks, BrowserAsk, Plugin, browser, settings

# The user names the site, so the plugin asks for "any" origin, and gets those that the policy grants.
ask = BrowserAsk(visit=["any"], load=["any"], profiles=["default"], read_only=True)
plugin = Plugin("orders", "Reads the shop's orders.", Asks(browser=ask))


@plugin.tool("list_orders", "Lists the shop's orders.", read_only=True)
def list_orders(status: Literal["Open", "Shipped"] | None = None) -> list[dict[str, str]]:
    page = browser.open("default", browser.Open(headless=True))
    page.goto(f"{settings.get('site')}/orders")
    return [row for row in page.table() if status in (None, row["Status"])]


Tools = plugin.exports()
