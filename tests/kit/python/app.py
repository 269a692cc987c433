"""Several plugins as one, since each component takes a minute to compile. Each is a module, as its author wrote it."""

import importlib
import json
import os
import sys

# The released template must find the backlot.py beside it, and the others the SDK.
PARTS = [importlib.import_module("released")]
folder = os.path.dirname(sys.modules.pop("backlot").__file__)
sys.path.remove(folder)
importlib.import_module("backlot")
sys.path.insert(0, folder)
PARTS += map(importlib.import_module, ["template", "orders", "guide", "probe"])

DESCRIPTORS = [json.loads(part.Tools().describe()) for part in PARTS]
OWNERS = {tool["name"]: part for part, descriptor in zip(PARTS, DESCRIPTORS) for tool in descriptor["tools"]}
PARTS[-1].DESCRIPTORS += DESCRIPTORS


class Tools:
    def describe(self):
        return json.dumps(DESCRIPTORS[-1] | {"tools": [tool for one in DESCRIPTORS for tool in one["tools"]]})

    def call(self, name, arguments, context):
        return OWNERS[name].Tools().call(name, arguments, context)

    def run(self, kind, given, context):
        return sys.modules["guide" if kind == "survey" else "probe"].Tools().run(kind, given, context)
