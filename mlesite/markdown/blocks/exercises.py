"""Exercise blocks: a question, a list of options with their feedback, and a solution."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from markdown_it.token import Token

from mlesite.markdown.blocks.boxes import Page, anchor_for, read_callout
from mlesite.markdown.elements import siblings
from mlesite.markdown.traits import stated_number, states_a_formula
from mlesite.values.claims import Claim
from mlesite.values.lesson import Exercise, Formula, Option, Part

_BOX = re.compile(r"\[\s*([xX]?)\s*\](?:\s+|$)")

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
    return _BOX.match(children[0].content) if children and children[0].type == "text" else None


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
    if anchor := anchor_for(block[0]):
        yield anchor
    yield _exercise(block, page)


def _exercise(block: Sequence[Token], page: Page) -> Exercise:
    opening, title = block[0], block[1]
    *question, choices, solution = _elements(block, page)
    items = list(siblings(choices[1:-1]))
    options = [_option(item, page) for item in items]
    if (right := sum(option.right for option in options)) != 1:
        raise page.error(choices[0], f"{right} options are ticked", "mark the one right answer with [x]")
    typed, places = "typed" in opening.meta["box"].names, None
    asks_for_mistake = "mistake" in opening.meta["box"].names
    if typed and asks_for_mistake:
        raise page.error(opening, "a typed exercise cannot ask for the mistake", "remove one of the two words")
    algebra = _algebra(opening, typed, options, page)
    if algebra:
        _check_formulas(options, items, page)
    elif typed:
        options, places = _with_values(options, items, page)
    elif len(options) < 2:
        raise page.error(choices[0], "there is nothing to choose from", "add an option, or write ::: exercise typed")
    elif page.checks:
        _check_ticks(options, items, asks_for_mistake, page)
    heading = ("<p><strong>", *page.fragment([title]), "</strong></p>\n") if title.content else ()
    return Exercise(
        page.document.place(opening),
        (*heading, *page.fragment([token for element in question for token in element])),
        tuple(options),
        page.fragment(solution[2:-1]),
        typed,
        places,
        _unit(opening, typed and not algebra, page),
        algebra,
    )


def _algebra(opening: Token, typed: bool, options: list[Option], page: Page) -> Literal["", "formula", "steps"]:
    """She types a formula if the right option ends in one."""
    claim = _only_claim(next(option for option in options if option.right))
    is_formula = typed and claim is not None and states_a_formula(claim.mathml)
    if typed and "steps" in opening.meta["box"].names and not is_formula:
        raise page.error(opening, "only an answer with a letter in it can be given in steps", "remove {.steps}")
    if is_formula and not page.checks:
        raise page.error(opening, "a typed formula needs a proved answer", "remove verify: false, or ask for a number")
    return "" if not is_formula else "steps" if "steps" in opening.meta["box"].names else "formula"


def _only_claim(option: Option) -> Claim | None:
    formulas = [part for part in option.label if isinstance(part, Formula)]
    return formulas[0].claim if len(formulas) == 1 else None


def _check_formulas(options: list[Option], items: list[list[Token]], page: Page) -> None:
    for option, item in zip(options, items, strict=True):
        example = r"such as $\hat\theta = k/n$" + ("" if option.right else "{.wrong}")
        if not (claim := _only_claim(option)) or claim.partly:
            raise page.error(item[0], "a typed option is one equation, checked in full", example)
        _check_mark(option, claim, item, example, page)


def _check_mark(option: Option, claim: Claim, item: list[Token], example: str, page: Page) -> None:
    if page.checks and claim.mark != ("claim" if option.right else "wrong"):
        needs = "the right answer takes no mark" if option.right else "a foreseen mistake is marked {.wrong}"
        raise page.error(item[0], f"{needs}, so that the build checks it", example)


def _unit(opening: Token, typed: bool, page: Page) -> str:
    unit: str = opening.meta["opening"].unit
    if unit and not typed:
        raise page.error(
            opening, "only a typed number has a unit", "remove it, or ask for a number in ::: exercise typed"
        )
    if re.search(r"[$\\=]|^[\d.,]", unit):
        raise page.error(opening, "a unit is plain words, with no formula or number", 'such as {unit="per year"}')
    return unit


def _elements(block: Sequence[Token], page: Page) -> list[list[Token]]:
    """Those of the question, then the list of options, then the solution."""
    for token in block[1:]:
        if _name(token) == "exercise":
            raise page.error(token, "this exercise is inside another", "close the one above with :::")
    elements = list(siblings(block[2:-1]))
    if not elements or _name(elements[-1][0]) != "solution":
        raise page.error(block[0], "this exercise does not end with a solution", _SHAPE)
    if len(elements) < 3 or not has_boxes(elements[-2]):
        raise page.error(block[0], "this exercise needs a question, and options just before its solution", _SHAPE)
    return elements


def _option(item: list[Token], page: Page) -> Option:
    right = take_box(item)
    if right is None:
        raise page.error(item[0], "this option starts with neither [x] nor [ ]", _SHAPE)
    label, *quotes = siblings(item[1:-1])
    hint = "put it under the option as a quote, indented as the option's text:  > Because …"
    if any(quote[0].type != "blockquote_open" for quote in quotes):
        raise page.error(item[0], "an option is one paragraph and then its feedback", hint)
    inside = [token for quote in quotes for token in quote[1:-1]]
    if not right and not inside:
        raise page.error(item[0], "this wrong option has no feedback", hint)
    return Option(right, page.fragment(label[1:2]), page.fragment(inside), None)


def _check_ticks(options: list[Option], items: list[list[Token]], asks_for_mistake: bool, page: Page) -> None:
    for option, item in zip(options, items, strict=True):
        claims = [part.claim for part in option.label if isinstance(part, Formula) and part.claim]
        is_mistake = any(claim.mark == "wrong" for claim in claims)
        if is_mistake and option.right and not asks_for_mistake:
            hint = "tick another, or open with ::: exercise mistake if the question asks for the false one"
            raise page.error(item[0], "the ticked option holds a formula marked {.wrong}", hint)
        if asks_for_mistake and is_mistake != option.right:
            fault = "the ticked option holds no" if option.right else "an option that is not ticked holds a"
            message = f"this exercise asks for the mistake, but {fault} formula marked {{.wrong}}"
            raise page.error(item[0], message, "tick the one option that has {.wrong}")


def _with_values(options: list[Option], items: list[list[Token]], page: Page) -> tuple[list[Option], int | None]:
    valued: list[Option] = []
    places = None
    for option, item in zip(options, items, strict=True):
        formulas = [part for part in option.label if isinstance(part, Formula)]
        example = r"such as $\hat\theta = 7/10$" + ("" if option.right else "{.wrong}")
        claim = _only_claim(option)
        stated = stated_number(claim.mathml) if claim else None
        if not claim or not stated:
            message = "a typed option is one formula that equates something to a number, with no condition after it"
            raise page.error(item[0], message, f"{example}; state any condition in the question, as a {{.given}}")
        _check_mark(option, claim, item, example, page)
        sides = formulas[0].tex.replace(" ", "").split("=")
        only_repeats_itself = len(sides) > 1 and len(set(sides)) == 1
        if only_repeats_itself:
            raise page.error(item[0], "this says only that a number is itself, which checks nothing", example)
        value, decimals = stated
        if any(other.value == value for other in valued):
            raise page.error(item[0], f"another option also has the value {value}", "remove one of the two")
        valued.append(option._replace(value=value))
        if option.right:
            places = decimals
    return valued, places
