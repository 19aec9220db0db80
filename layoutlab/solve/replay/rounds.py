"""Choosing which moves to try together. Those that fail together are bisected, until each has been tried alone."""

from collections.abc import Sequence

from layoutlab.solve.replay.moves import Move


class Rounds:
    """The record of a search's rounds. A move's `sides` say which half it is in, for each failure that it shared."""

    def __init__(self) -> None:
        self._spent: set[Move] = set()
        self._sides: dict[Move, dict[int, bool]] = {}
        self._failures = 0

    def pick(self, groups: Sequence[Sequence[Move]]) -> list[Move]:
        """The next round's moves: at most one of each group or place, and no two that have failed together."""
        picked: list[Move] = []
        taken, sides = set[str](), dict[int, bool]()
        for group in groups:
            for move in group:
                if move in self._spent:
                    continue
                own = self._sides.get(move, {})
                if taken.isdisjoint(move.places) and all(sides.get(key, side) == side for key, side in own.items()):
                    picked.append(move)
                    taken.update(move.places)
                    sides |= own
                break
        return picked

    def spend(self, moves: Sequence[Move]) -> None:
        self._spent.update(moves)

    def failed(self, moves: Sequence[Move]) -> None:
        """Bisect moves that failed together. The same edit in equal blocks stays in one half for as long as it can."""
        if len(moves) == 1:
            self.spend(moves)
            return
        kinds = list(dict.fromkeys(move.kind for move in moves))
        first_kinds = set(kinds[: len(kinds) // 2])
        self._failures += 1
        for place, move in enumerate(moves):
            side = move.kind in first_kinds if first_kinds else 2 * place < len(moves)
            self._sides.setdefault(move, {})[self._failures] = side
