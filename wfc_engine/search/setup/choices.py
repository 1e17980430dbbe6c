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
from ..rng import Rng, WeightedTables
from .domains import Domains

# Whole-number weights add up the same way on every platform, and in any order.
_HEAVIEST = 2**50
_MEMO_BYTES = 48 * 2**20


class Choices:
    def __init__(self, rules: Rules, domains: Domains) -> None:
        self._rules, self._domains = rules, domains
        self.variants: list[list[int]] = []
        """For each choice, the variants that it stands for."""
        self.shares: list[list[int]] = []
        """And their weights."""
        self.by_domain: list[int] = []
        """For each domain, the choices that it offers."""
        self._choice_of: dict[int, Ints] = {}
        self._partial: dict[int, list[int]] = {}

    def build(self, merge: bool, apart: Ints | None = None) -> Work[None]:
        domains, count = self._domains, len(self._rules)
        groups = np.arange(count) if not merge else self._rules.kind_of if apart is None else apart
        if merge and groups.max() + 1 < count:
            groups = yield from self._split(groups)
        for zones in dict.fromkeys(domain.zones for domain in domains.all):
            self._add_choices(zones, groups)
            yield
        for number, domain in enumerate(domains.all):
            options = domains.options(domain)
            offered = self.containing(to_flags(options, count), domain.zones)
            self.by_domain.append(offered)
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

    def choice_of(self, variants: Ints) -> Ints:
        """Outside all zones."""
        return self._choice_of[0].take(variants)

    def variants_in(self, options: int, slot: int | None = None) -> list[int]:
        """The variants that a set of choices stands for, less any that the cell's domain leaves out."""
        if options and slot is not None and int(self._domains.numbers[slot]) in self._partial:
            return self._partial[int(self._domains.numbers[slot])]
        return sorted({variant for choice in members(options) for variant in self.variants[choice]})

    def pick_variants(self, chosen: Ints, slots: Ints, rng: Rng) -> Ints:
        """A variant for each of the choices made in `slots`."""
        if self._only_variants is not None:
            return self._only_variants.take(chosen)
        tables, by_domain = self._tables
        own = by_domain.take(self._domains.numbers.take(slots))
        return tables.draw(np.where(own < 0, chosen, own), rng.draws_for(slots))

    def _split(self, groups: Ints) -> Work[Ints]:
        """Parts the variants of a kind until each domain offers whole groups, or lies within one."""
        count = 0
        while count <= groups.max():
            count = groups.max() + 1
            for domain in self._domains.all:
                flags = to_flags(self._domains.options(domain), len(groups))
                if flags.any() and np.ptp(groups[flags]):
                    groups = np.unique(groups * 2 + flags, return_inverse=True)[1]
                yield
        return groups

    def _add_choices(self, zones: int, groups: Ints) -> None:
        weights = self._domains.weights(zones)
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
    def _tables(self) -> tuple[WeightedTables, Ints]:
        """A table for each choice; then one for each domain that offers only a part of one choice."""
        tables, by_domain = WeightedTables(), np.full(len(self.by_domain), -1)
        for variants, shares in zip(self.variants, self.shares, strict=True):
            tables.add(variants, shares)
        for number, variants in self._partial.items():
            choice = self.by_domain[number].bit_length() - 1
            share_of = dict(zip(self.variants[choice], self.shares[choice], strict=True)) if variants[1:] else {}
            by_domain[number] = tables.add(variants, [share_of.get(variant, 1) for variant in variants])
        return tables, by_domain
