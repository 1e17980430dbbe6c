"""Says in plain words what a tile's tags make of it."""

from __future__ import annotations

from ...base.errors import listing
from ...rotation.families import symmetries_of
from ...rotation.group import IDENTITY, Rotation, generated_by
from ...rotation.letters import LETTERS
from ..spans import ONE_CELL
from ..tileset import TileSet

_MIRROR = Rotation(0, mirror=True)
_MOVES = {
    Rotation(90): "a quarter turn",
    Rotation(180): "a half turn",
    _MIRROR: "mirroring",
    Rotation(180, mirror=True): "mirroring front to back",
}


def meaning(kit: TileSet, tile: str) -> str:
    """As in '4 variants; mirroring gives Corner NW.'"""
    rotation, span = kit.rotation, kit.spans[tile]
    count = len(rotation.variants(tile))
    facts = [f"{count} variant{'s' * (count > 1)}" + (f" of {span} cells" if span != ONE_CELL else "")]
    results = {move: rotation.variant(tile, move) for move in (*rotation.group, _MIRROR) if move != IDENTITY}
    same = [move for move, variant in results.items() if variant and variant.name == tile]
    drawn = {variant.name: move for move, variant in reversed(results.items()) if variant and variant.name in kit.tags}
    if len(same) == len(results):
        return f"{facts[0]}; every turn and mirror looks the same."
    if turns := [move for move in same if not move.mirror]:
        facts.append(f"{_words(turns[0])} changes nothing")
    mirrored = results[_MIRROR]
    told = (tile, mirrored and mirrored.name)
    facts += [f"{_words(move)} gives {name}" for name, move in reversed(drawn.items()) if name not in told]
    if mirrored:
        facts.append("mirroring changes nothing" if mirrored.name == tile else f"mirroring gives {mirrored.name}")
    if rotation.treatment(tile) != "generated":
        facts.append("it has no other turns" if rotation.treatment(tile) == "missing" else "it is never turned")
    elif not mirrored:
        facts.append("mirrors are off")
    return "; ".join(facts) + "."


def false_symmetry(kit: TileSet, tile: str, of_mesh: frozenset[Rotation]) -> str:
    """A warning if the tags claim a symmetry that the mesh lacks; else nothing."""
    lacking = sorted(set(symmetries_of(kit.rotation.family(tile), tile)) - of_mesh)
    if not lacking:
        return ""
    letter = kit.tags[tile].symmetry
    by_letter = lacking[0] in generated_by(LETTERS[letter])
    fitting = [name for name, own in LETTERS.items() if generated_by(own) == of_mesh]
    mend = f" The mesh's letter is {listing(fitting)}." if by_letter and fitting else ""
    return (
        f"{f'Symmetry {letter}' if by_letter else 'Becomes'} says that {_words(lacking[0])} changes nothing, but it "
        f"changes the mesh, so some poses never appear.{mend}"
    )


def _words(move: Rotation) -> str:
    return _MOVES.get(move) or f"{'mirroring with ' * move.mirror}a turn of {move.degrees} degrees"
