"""Socket labels that are found to be one. What holds for two labels holds for them in every turn and mirror."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count

from ...constraints.paths.components import UnionFind
from ...problem.sockets import Label, Socket, partner
from ...rotation.group import IDENTITY, Rotation, allowed_group


class Merges:
    """For the labels of sides, which have a hand; or for those of tops and bottoms, which have an orientation."""

    def __init__(self, sides: int, vertical: bool) -> None:
        self._vertical = vertical
        self.moves = allowed_group(sides if vertical else 1, mirror=True)
        self._sets, self._numbers, self._fresh = UnionFind(), defaultdict[Label, int](count().__next__), count()

    def fresh(self, plain: bool = False) -> Label:
        """One that nothing joins so far. Unless it is `plain`, each turn or mirror of it is another."""
        name = f"new {next(self._fresh)}"  # no tag can spell a label with a space
        return Label(name) if plain else self._pointing(name)

    def find(self, label: Label) -> int:
        return self._sets.find(self._numbers[label])

    def kind(self, label: Label) -> int:
        """The same for all its turns and mirrors."""
        return min(self.find(label.turned(move)) for move in self.moves)

    def merge(self, first: Label, second: Label) -> None:
        for move in self.moves if self.find(first) != self.find(second) else ():
            ours, theirs = self.find(first.turned(move)), self.find(second.turned(move))
            if ours != theirs:
                self._sets[max(ours, theirs)] = min(ours, theirs)

    def join(self, near: Socket, far: Socket) -> None:
        """Makes two faces fit, if they do not yet."""
        if set(map(self.find, near)).isdisjoint(map(self.find, partner(far))):
            self.merge(min(near, key=str), min(partner(far), key=str))

    def naming(self, fixed: Collection[Label], wishes: Iterable[tuple[Label, Label]]) -> Naming:
        """What is merged with a `fixed` label is called by that. Otherwise each kind takes the first of the `wishes`
        for it, which pair a label with how it should be written.
        """
        written: dict[int, set[Label]] = defaultdict(set)
        for label in (each.turned(move) for each in fixed for move in self.moves):
            written[self.find(label)].add(label)
        taken = {label.name for label in fixed}
        for label, wish in wishes:
            if self.find(label) not in written:
                numbered = (f"{wish.name.rstrip('0123456789').rstrip('_')}_{n}" for n in count(2))
                taken.add(name := next(each for each in chain([wish.name], numbered) if each not in taken))
                written |= self._spelt(label, name, wish)
        return Naming(self, written)

    def _spelt(self, label: Label, name: str, wish: Label) -> dict[int, set[Label]]:
        pointing = Label(name, wish.hand, wish.orientation) if wish != Label(wish.name) else self._pointing(name)
        found = defaultdict(set)
        for move in self.moves:
            found[self.find(label.turned(move))].add(pointing.turned(move))
        return {number: {Label(name)} for number in found} if len(found) == 1 else found

    def ignore_mirrors(self, label: Label, used: Collection[int]) -> None:
        """A top that no turn changes is written as a plain label, unless some face has its mirror image."""
        turns, image = (move for move in self.moves if not move.mirror), label.turned(Rotation(0, mirror=True))
        if self._vertical and self.find(image) not in used and len({self.find(label.turned(g)) for g in turns}) == 1:
            self.merge(label, image)

    def _pointing(self, name: str) -> Label:
        return Label(name, orientation=IDENTITY) if self._vertical else Label(name, ">")


class Naming:
    def __init__(self, merges: Merges, written: Mapping[int, set[Label]]) -> None:
        self._merges, self._written = merges, written

    def __call__(self, socket: Iterable[Label]) -> Socket:
        return frozenset(each for label in socket for each in self._written[self._merges.find(label)])
