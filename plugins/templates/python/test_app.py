"""`backlot plugin test` builds the plugin and runs this. Each `Host` is the real one, in an empty home."""

import unittest

from backlot.testing import Host


class Greeting(unittest.TestCase):
    def test_it_greets_by_name(self) -> None:
        with Host() as host:
            self.assertEqual(host.call("hello_greet", name="world"), "Hello, world.")
