"""Uses each part of `backlot.testing`."""

import unittest

from backlot import Error
from backlot.testing import Host


class Probe(unittest.TestCase):
    def test_it_is_granted_what_it_asks_for(self) -> None:
        with Host(settings={"greeting": {"words": ["hi", 1.5]}}, secrets={"key": "maple-4417"}) as host:
            self.assertEqual(host.call("circumstances")[2:], [{"words": ["hi", 1.5]}, 0, True, ["work"]])
            host.call("files")
            self.assertEqual((host.folders["work"] / "copy").read_text("utf-8"), "é!")
            host.call("start_survey", cities=["Oslo"])
            self.assertEqual([status.result for status in host.finish_jobs()], [[{"key": "[redacted]"}]])
            with self.assertRaises(Error) as refusal:
                host.call("refuse")
            self.assertEqual((refusal.exception.kind, refusal.exception.detail), ("conflict", {"until": 3}))
        self.assertFalse(host.folders["work"].exists())

    def test_a_broken_policy_is_named(self) -> None:
        self.assertRaisesRegex(Error, "htp", Host, policy="plugins.probe.htp = 'any'")
