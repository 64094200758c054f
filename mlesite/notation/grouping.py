"""Join atoms as a reader's eye does: digits into numbers, signs into compounds, and brackets round their contents."""

from dataclasses import replace

from mlesite.notation.atoms import Atom, Row
from mlesite.notation.tree import Unreadable
from mlesite.typeset.limits import MAX_DEPTH

_COMPOUNDS = {(":", "="): "≔", (".", "."): "…", ("…", "."): "…", ("⋅", "⋅"): "…", ("…", "⋅"): "…"}


def group(row: Row, depth: int = 0) -> Row:
    if depth > MAX_DEPTH:
        raise Unreadable(f"this formula is nested more than {MAX_DEPTH} deep")
    stack: list[list[Atom]] = [[]]
    for atom in _join(_unbox(row)):
        inner = [group(part, depth + len(stack)) for part in (atom.sub, atom.sup, *atom.parts)]
        atom = replace(atom, sub=inner[0], sup=inner[1], parts=tuple(inner[2:]))
        inside = stack[-1]
        in_bars = len(stack) > 1 and inside[0].is_sign("|")
        closes_bars = in_bars and atom.text == "|" and (inside[-1].kind != "sign" or inside[-1].text in "!%′")
        if atom.kind == "sign" and (atom.text in ")]}" or closes_bars):
            if len(stack) == 1 or in_bars != closes_bars:
                hint = r"Write \mid for the bar that means “given”." if in_bars else ""
                raise Unreadable(f"the bracket {'|' if in_bars else atom.text} has no partner", hint, atom.relation)
            opening, *content = stack.pop()
            shape = opening.text + atom.text
            stack[-1].append(replace(atom, kind="bracket", text=shape, parts=(tuple(content),)))
        elif atom.is_sign("(", "[", "{", "|"):
            stack.append([atom])
            if depth + len(stack) > MAX_DEPTH:
                raise Unreadable(f"this formula is nested more than {MAX_DEPTH} deep")
        else:
            inside.append(atom)
    if len(stack) > 1:
        raise Unreadable(f"the bracket {stack[-1][0].text} has no partner", "", stack[-1][0].relation)
    return tuple(stack[0])


def _unbox(row: Row) -> Row:
    """A box or a brace is only emphasis, unless it could be taken for brackets."""
    atoms: list[Atom] = []
    for index, atom in enumerate(row):
        if atom.kind != "box":
            atoms.append(atom)
            continue
        neighbours = row[max(index - 1, 0) : index] + row[index + 1 : index + 2]
        alone = all(other.is_relation or other.is_sign("+", ",", ".") or other.kind == "gap" for other in neighbours)
        if atom.sub or atom.sup or (not alone and any(inner.kind == "sign" for inner in atom.parts[0])):
            raise Unreadable("this box or brace could be taken for brackets", "Put brackets in it.", atom.relation)
        atoms.extend(_unbox(atom.parts[0]))
    return tuple(atoms)


def _join(row: Row) -> Row:
    atoms: list[Atom] = []
    for atom in row:
        atoms.append(atom)
        while joined := _join_last(atoms):
            count, whole = joined
            atoms[-count:] = [whole]
    return tuple(replace(atom, text=",") if atom.is_sign("{,}") else atom for atom in atoms if atom.kind != "space")


def _join_last(atoms: list[Atom]) -> tuple[int, Atom] | None:
    """How many atoms at the end make one, and which."""
    match atoms[-3:]:
        case [Atom("number", sub=(), sup=()) as high, between, Atom("number") as low] if (
            between.kind == "space" or between.is_sign(",", "{,}")
        ):
            thousands = high.text.isdigit() and high.text[0] != "0" and len(low.text.partition(".")[0]) == 3
            return (3, replace(low, text=high.text + low.text)) if thousands and between.text != "," else None
        case [Atom("word", "arg", sub=(), sup=()), Atom("space"), _] | [*_, Atom("space"), Atom("space")]:
            return 2, atoms[-1]
        case [*_, Atom("word", "arg", sub=(), sup=()), Atom("word", "max" | "min") as last]:
            return 2, replace(last, text="arg" + last.text)
        case [*_, Atom("sign") as first, Atom("sign") as last] if (first.text, last.text) in _COMPOUNDS:
            return 2, replace(last, text=_COMPOUNDS[first.text, last.text])
        case [*_, Atom("sign", ".", sub=(), sup=()), Atom("number") as last] if last.text.isdigit():
            return 2, replace(last, text="0." + last.text)
        case [*_, Atom("letter", sub=(), sup=()) as letter, Atom("accent") as last]:
            return 2, replace(last, kind="letter", text=letter.text + last.text)
        case [*_, Atom(sup=()) as base, Atom("raised", sub=(), sup=()) as last] if base.kind != "space":
            return 2, replace(base, sup=(replace(last, kind="number"),))
    return None


def split(row: Row, *signs: str) -> list[Row]:
    pieces: list[Row] = [()]
    for atom in row:
        if atom.is_sign(*signs):
            pieces.append(())
        else:
            pieces[-1] += (atom,)
    return pieces
