"""Exercise blocks: a question, a list of options with their feedback, and a solution."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from markdown_it.token import Token

from mlesite.cache.memo import remembered
from mlesite.markdown.blocks.boxes import id_of, read_callout
from mlesite.markdown.blocks.page import Page
from mlesite.markdown.document import Document
from mlesite.markdown.elements import siblings
from mlesite.notation.relations import stated_number
from mlesite.values.lesson import Exercise, Formula, Fragment, Option, Part
from mlesite.values.source import ContentError

BOX = re.compile(r"\[\s*([xX]?)\s*\](?:\s+|$)")

_SHAPE = "an exercise is a question, a list of - [x] and - [ ] options, then a ::: solution block"


def take_box(item: Sequence[Token]) -> bool | None:
    """Remove the [x] or [ ] that starts a list item, and say whether it was ticked."""
    if not (box := _box(item)):
        return None
    first = (item[2].children or [])[0]
    first.content = first.content[box.end() :]
    return bool(box[1])


def has_boxes(element: Sequence[Token]) -> bool:
    return element[0].type.endswith("list_open") and any(map(_box, siblings(element[1:-1])))


def _box(item: Sequence[Token]) -> re.Match[str] | None:
    children = item[2].children if item[1].type == "paragraph_open" else None
    return BOX.match(children[0].content) if children and children[0].type == "text" else None


def _name(token: Token) -> str:
    return token.meta["box"].names[0] if "box" in token.meta else ""


def has_options(block: Sequence[Token]) -> bool:
    names = block[0].meta["box"].names
    return names[0] == "exercise" and ("typed" in names or any(map(has_boxes, siblings(block[2:-1]))))


def read_exercise(block: list[Token], page: Page) -> Iterator[Part | list[Token]]:
    """An exercise with no options is an ordinary block."""
    if not block[0].meta["has_options"]:
        yield from read_callout(block, page)
        return
    if anchor := id_of(block[0]):
        yield f'<span class="anchor"{anchor}></span>'
    yield _ExerciseReader(page.document, page.fragment, page.verify).read(block)


class _ExerciseReader(NamedTuple):
    document: Document
    fragment: Callable[[Sequence[Token]], Fragment]
    verify: bool

    def read(self, block: Sequence[Token]) -> Exercise:
        opening, title, elements = block[0], block[1], list(siblings(block[2:-1]))
        for token in block[1:]:
            if _name(token) == "exercise":
                raise self._error(token, "this exercise is inside another", "close the one above with :::")
        if not elements or _name(elements[-1][0]) != "solution":
            raise self._error(opening, "this exercise does not end with a solution", _SHAPE)
        if len(elements) < 3 or not has_boxes(elements[-2]):
            raise self._error(opening, "this exercise needs a question, and options just before its solution", _SHAPE)
        *question, choices, solution = elements
        items = list(siblings(choices[1:-1]))
        options = [self._option(item) for item in items]
        if (right := sum(option.right for option in options)) != 1:
            raise self._error(choices[0], f"{right} options are ticked", "mark the one right answer with [x]")
        typed, places = "typed" in opening.meta["box"].names, None
        asks_for_mistake = "mistake" in opening.meta["box"].names
        if typed and asks_for_mistake:
            raise self._error(opening, "a typed exercise cannot ask for the mistake", "remove one of the two words")
        if typed:
            options, places = self._with_values(options, items)
        elif len(options) < 2:
            raise self._error(
                choices[0], "there is nothing to choose from", "add an option, or write ::: exercise typed"
            )
        elif self.verify:
            self._check_ticks(options, items, asks_for_mistake)
        heading = ("<p><strong>", *self.fragment([title]), "</strong></p>\n") if title.content else ()
        return Exercise(
            self.document.source.place(self.document.offset(opening)),
            (*heading, *self.fragment([token for element in question for token in element])),
            tuple(options),
            self.fragment(solution[2:-1]),
            typed,
            places,
        )

    def _option(self, item: list[Token]) -> Option:
        right = take_box(item)
        if right is None:
            raise self._error(item[0], "this option starts with neither [x] nor [ ]", _SHAPE)
        label, *quotes = siblings(item[1:-1])
        hint = "put it under the option as a quote, indented as the option's text:  > Because …"
        if any(quote[0].type != "blockquote_open" for quote in quotes):
            raise self._error(item[0], "an option is one paragraph and then its feedback", hint)
        inside = [token for quote in quotes for token in quote[1:-1]]
        if not right and not inside:
            raise self._error(item[0], "this wrong option has no feedback", hint)
        return Option(right, self.fragment(label[1:2]), self.fragment(inside), None)

    def _check_ticks(self, options: list[Option], items: list[list[Token]], asks_for_mistake: bool) -> None:
        for option, item in zip(options, items, strict=True):
            claims = [part.claim for part in option.label if isinstance(part, Formula) and part.claim]
            is_mistake = any(claim.mark == "wrong" for claim in claims)
            if is_mistake and option.right and not asks_for_mistake:
                hint = "tick another, or open with ::: exercise mistake if the question asks for the false one"
                raise self._error(item[0], "the ticked option holds a formula marked {.wrong}", hint)
            if asks_for_mistake and is_mistake != option.right:
                fault = "the ticked option holds no" if option.right else "an option that is not ticked holds a"
                message = f"this exercise asks for the mistake, but {fault} formula marked {{.wrong}}"
                raise self._error(item[0], message, "tick the one option that has {.wrong}")

    def _with_values(self, options: list[Option], items: list[list[Token]]) -> tuple[list[Option], int | None]:
        valued: list[Option] = []
        places = None
        for option, item in zip(options, items, strict=True):
            formulas = [part for part in option.label if isinstance(part, Formula)]
            example = r"such as $\hat\theta = 7/10$" + ("" if option.right else "{.wrong}")
            claim = formulas[0].claim if len(formulas) == 1 else None
            stated = remembered(stated_number)(claim.mathml) if claim else None
            if not claim or not stated:
                message = "a typed option is one formula that equates something to a number, with no condition after it"
                raise self._error(item[0], message, f"{example}; state any condition in the question, as a {{.given}}")
            if self.verify and claim.mark != ("claim" if option.right else "wrong"):
                needs = "the right answer takes no mark" if option.right else "a foreseen mistake is marked {.wrong}"
                raise self._error(item[0], f"{needs}, so that the build checks it", example)
            sides = formulas[0].tex.replace(" ", "").split("=")
            only_repeats_itself = len(sides) > 1 and len(set(sides)) == 1
            if only_repeats_itself:
                raise self._error(item[0], "this says only that a number is itself, which checks nothing", example)
            if any(other.value == stated[0] for other in valued):
                raise self._error(item[0], f"another option also has the value {stated[0]}", "remove one of the two")
            valued.append(replace(option, value=stated[0]))
            places = stated[1] if option.right else places
        return valued, places

    def _error(self, token: Token, message: str, hint: str) -> ContentError:
        return ContentError(self.document.source.problem(self.document.offset(token), message, hint))
