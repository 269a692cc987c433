"""A component that knows nothing of Backlot."""

import wit_world
from componentize_py_types import Err


class WitWorld(wit_world.WitWorld):
    def count_words(self, path, most):
        try:
            with open(path) as file:
                words = file.read().split()
        except OSError as error:
            raise Err(type(error).__name__) from error
        commonest = sorted(set(words), key=words.count, reverse=True)[:most]
        return [wit_world.Tally(word, words.count(word)) for word in commonest]
