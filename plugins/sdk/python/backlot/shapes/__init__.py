"""The JSON documents that cross between Backlot and a plugin, as dataclasses. They are made from wit/shapes."""
