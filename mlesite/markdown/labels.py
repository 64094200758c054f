"""A page's labels, and the references that it makes to its own and to others'."""

from collections.abc import Sequence
from typing import NamedTuple

from mlesite.markdown.addresses import OTHER_SUFFIX, Elsewhere
from mlesite.markdown.anchors import name_parts
from mlesite.markdown.bibliography import Bibliography
from mlesite.markdown.document import Document
from mlesite.markdown.formulas import Formulas
from mlesite.markdown.pieces import Mention
from mlesite.markdown.references import Reference, names_for, reference, unresolved
from mlesite.markdown.typesetter import anchor_of
from mlesite.markdown.words import spell_out
from mlesite.values.lesson import Label
from mlesite.values.problems import Problem


class Labels(NamedTuple):
    ids: set[str]
    offered: list[Label]  # to other pages
    wanted: set[str]  # from other pages
    references: dict[int, Reference]  # by placeholder


def read_labels(
    document: Document,
    formulas: Formulas,
    page: str,
    raw_ids: set[str],
    cited: Bibliography,
    elsewhere: Elsewhere | None,
    problems: list[Problem],
) -> Labels:
    mentions = {index: piece for index, piece in enumerate(formulas.pieces) if isinstance(piece, Mention)}
    here = {
        name: Label(name, page, anchor_of(name), number, number.strip("()"))
        for name, number in formulas.numbers.items()
    }
    offered = [*here.values(), *cited.offered]
    here |= cited.labels
    ids = raw_ids | {label.anchor for label in here.values()}
    # A heading may cite an equation, and is itself cited by its words.
    printed = formulas.printed | {
        index: reference(mention, here[mention.label], page)
        for index, mention in mentions.items()
        if mention.label in here
    }
    for named in name_parts(document, ids, formulas.numbers.keys(), lambda text: spell_out(text, printed), problems):
        here.setdefault(named.id, Label(named.id, page, named.id, named.text, named.number))
        ids.add(named.id)
        if named.chosen:
            offered.append(here[named.id])
        if OTHER_SUFFIX.search(document.source.file):  # in such a book, any heading can be reached from any chapter
            offered.append(here[named.id]._replace(name=f"#{named.id}"))

    wanted, references = set(cited.wanted), {}
    for index, mention in mentions.items():
        if mention.label.startswith("@") and mention.label not in here:  # the bibliography has reported it
            continue
        names = names_for(mention, page)
        name = next(
            (name for known in (here, elsewhere or {}) for name in names if name in known), names[bool(mention.prefers)]
        )
        if name in here:
            found: Sequence[Label] = [here[name]]
        else:
            wanted.update(names)
            found = (elsewhere or {}).get(name, ())
        if len(found) == 1:
            references[index] = reference(mention, found[0], page)
        elif elsewhere is not None:
            problems.append(unresolved(document, mention, name, list(here), found))
    return Labels(ids, offered, wanted, references)
