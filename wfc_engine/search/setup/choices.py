"""The solver's alphabet. A set of choices is one int, with a bit for each.

A choice is one variant, or several that follow the same rules and are told apart afterwards. Each zone has its own
copy of every choice, with its own weight, so the search never needs to know where a cell is.
"""

from __future__ import annotations

import math
from functools import cached_property
from itertools import accumulate

import numpy as np

from ...base.arrays import Bools, Ints, members, to_bits, to_flags
from ...base.work import Memo, Work
from ...problem.rules import Rules, number_distinct, require_few_kinds
from ..rng import Dice, Urns
from .initial_options import Palettes

# Whole-number weights add up the same way on every platform, and in any order.
_HEAVIEST = 2**50
_MEMO_BYTES = 48 * 2**20


class Choices:
    def __init__(self, rules: Rules, palettes: Palettes) -> None:
        self._rules, self._palettes = rules, palettes
        self.variants: list[list[int]] = []
        """For each choice, the variants that it stands for."""
        self.shares: list[list[int]] = []
        """And their weights."""
        self.by_palette: list[int] = []
        """For each palette, the choices that it offers."""
        self._choice_of: dict[int, Ints] = {}
        self._partial: dict[int, list[int]] = {}

    def build(self, merge: bool, apart: Ints | None = None) -> Work[None]:
        palettes, count = self._palettes, len(self._rules)
        groups = np.arange(count) if not merge else self._rules.kind_of if apart is None else apart
        if merge and groups.max() + 1 < count:
            groups = yield from self._split(groups)
        for zones in dict.fromkeys(palette.zones for palette in palettes.all):
            self._add_choices(zones, groups)
            yield
        for number, palette in enumerate(palettes.all):
            options = palettes.options(palette)
            offered = self.containing(to_flags(options, count), palette.zones)
            self.by_palette.append(offered)
            if offered.bit_count() == 1 and options.bit_count() < len(self.variants[offered.bit_length() - 1]):
                self._partial[number] = members(options)
            yield
        self.weights = [sum(shares) for shares in self.shares]
        self.kinds = self._rules.kind_of[[variants[0] for variants in self.variants]]
        self.everything = (1 << len(self)) - 1
        self.memo_limit = _MEMO_BYTES // (600 + len(self))
        self.picks = Memo(self._pick_table, max(_MEMO_BYTES // (48 * len(self)) // 4, 4096 // (1 + len(self) // 512)))
        self.singles = [1 << choice for choice in range(len(self))]

    def __len__(self) -> int:
        return len(self.variants)

    def containing(self, variants: Bools, zones: int | None = None) -> int:
        """The choices that stand for any of these variants: in one set of zones, or in all."""
        flags = np.zeros(len(self), dtype=np.bool_)
        for choice_of in self._choice_of.values() if zones is None else [self._choice_of[zones]]:
            flags[choice_of[variants]] = True
        return to_bits(flags)

    def variants_in(self, options: int, slot: int | None = None) -> list[int]:
        """The variants that a set of choices stands for, less any that the cell's palette leaves out."""
        if options and slot is not None and int(self._palettes.numbers[slot]) in self._partial:
            return self._partial[int(self._palettes.numbers[slot])]
        return sorted({variant for choice in members(options) for variant in self.variants[choice]})

    def settle(self, chosen: Ints, slots: Ints, dice: Dice) -> Ints:
        """A variant for each of the choices made in `slots`."""
        if self._only_variants is not None:
            return self._only_variants.take(chosen)
        urns, by_palette = self._urns
        own = by_palette.take(self._palettes.numbers.take(slots))
        return urns.draw(np.where(own < 0, chosen, own), dice.tickets_for(slots))

    def _split(self, groups: Ints) -> Work[Ints]:
        """Parts the variants of a kind until each palette offers whole groups, or lies within one."""
        count = 0
        while count <= groups.max():
            count = groups.max() + 1
            for palette in self._palettes.all:
                flags = to_flags(self._palettes.options(palette), len(groups))
                if flags.any() and np.ptp(groups[flags]):
                    groups = np.unique(groups * 2 + flags, return_inverse=True)[1]
                yield
        return groups

    def _add_choices(self, zones: int, groups: Ints) -> None:
        weights = self._palettes.weights(zones)
        shares = np.maximum(np.rint(weights / (weights.max() or 1) * _HEAVIEST), 1).astype(np.int64).tolist()
        labels, firsts = number_distinct(groups.tolist())
        self._choice_of[zones] = labels + len(self)
        require_few_kinds(len(self) + len(firsts))
        self.variants += [[] for _ in firsts]
        self.shares += [[] for _ in firsts]
        for variant, choice in enumerate(self._choice_of[zones].tolist()):
            self.variants[choice].append(variant)
            self.shares[choice].append(shares[variant])

    def _pick_table(self, options: int) -> tuple[list[int], list[float]]:
        """Each choice as a set of its own, and the shares of [0, 1) at which one gives way to the next."""
        choices = members(options)
        *ends, total = accumulate(map(self.weights.__getitem__, choices))
        return list(map(self.singles.__getitem__, choices)), [end / total for end in ends]

    @cached_property
    def entropy_terms(self) -> list[int]:
        """For each choice, the sum of w log w over its variants."""
        return [sum(round(share * math.log(share)) for share in shares) for shares in self.shares]

    @cached_property
    def _only_variants(self) -> Ints | None:
        plain = all(len(variants) == 1 for variants in self.variants)
        return np.array(self.variants, dtype=np.int32).ravel() if plain else None

    @cached_property
    def _urns(self) -> tuple[Urns, Ints]:
        """An urn for each choice; then one for each palette that offers only a part of one choice."""
        urns, by_palette = Urns(), np.full(len(self.by_palette), -1)
        for variants, shares in zip(self.variants, self.shares, strict=True):
            urns.add(variants, shares)
        for number, variants in self._partial.items():
            choice = self.by_palette[number].bit_length() - 1
            share_of = dict(zip(self.variants[choice], self.shares[choice], strict=True)) if variants[1:] else {}
            by_palette[number] = urns.add(variants, [share_of.get(variant, 1) for variant in variants])
        return urns, by_palette
