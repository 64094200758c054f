"""Every generated file of the site, from the lessons and the results of their jobs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from mlesite.output.body import Body, printed_claims
from mlesite.output.extracts import Extract, chapter_id
from mlesite.output.proofs import entries_of, heading_html, sections_of
from mlesite.output.spoken import spoken
from mlesite.output.theme import Theme, environment, static_files, template_problem
from mlesite.values.claims import source_of
from mlesite.values.lesson import Exercise, Heading, Lesson
from mlesite.values.problems import Place, Problem
from mlesite.values.results import Results
from mlesite.values.site import BOOK, CONTENTS, SEARCH_INDEX, Site

FEWEST_HEADINGS = 3  # that are worth a contents list
MOST_LISTED = 40  # lessons in one page's navigation; to list all on each would grow as their square


class PageLink(NamedTuple):
    title: str
    path: str  # from the top of the site, quoted for an address
    part: str = ""  # the title of the part that it opens


class Chapter(NamedTuple):
    id: str
    link: PageLink
    language: str
    extract: Extract

    @property
    def html(self) -> Markup:
        return Markup(self.extract.chapter.decode())


def render_site(
    site: Site, lessons: Sequence[Lesson], results: Results, theme: Theme, skip: Collection[str] = ()
) -> tuple[dict[str, bytes], list[Problem]]:
    """The files by their path in the site, or none and the problems. `skip` names lessons by their files."""
    if problems := [*_name_clashes(lessons), *theme.problems]:
        return {}, problems
    templates = _templates(theme, site, _links(site, lessons))
    pages, problems = _rendered(_pages(site, lessons, results, templates, skip), theme)
    if problems:
        return {}, problems
    return {"static/font.css": _font_css(results.font)} | static_files(theme) | pages, []


def render_whole(
    site: Site, lessons: Sequence[Lesson], extracts: Sequence[Extract], theme: Theme
) -> tuple[dict[str, bytes], list[Problem]]:
    """The files that draw on every lesson's page: the search index and, of several lessons, the book."""
    links = _links(site, lessons)
    chapters = [
        Chapter(chapter_id(it.page), link, it.language, extract)
        for it, link, extract in zip(lessons, links, extracts, strict=True)
    ]

    def files() -> Iterator[tuple[str, bytes]]:
        yield SEARCH_INDEX, f"window.searchIndex=[{','.join(extract.passages for extract in extracts)}];\n".encode()
        if lessons[1:]:
            yield BOOK, _page(_templates(theme, site, links), "book.html", chapters=chapters)

    return _rendered(files(), theme)


def _rendered(files: Iterator[tuple[str, bytes]], theme: Theme) -> tuple[dict[str, bytes], list[Problem]]:
    try:
        return dict(files), []
    except Exception as error:  # an author's template can raise anything
        if problem := template_problem(error, theme):
            return {}, [problem]
        raise


def _page(templates: Environment, name: str, **values: object) -> bytes:
    """Piece by piece, since one mathematical letter makes Python keep a whole text at four bytes to the character."""
    return b"".join(map(str.encode, templates.get_template(name).generate(values)))


def _links(site: Site, lessons: Sequence[Lesson]) -> tuple[PageLink, ...]:
    parts = dict(site.parts)
    return tuple(PageLink(lesson.title, quote(lesson.page), parts.get(lesson.page, "")) for lesson in lessons)


@lru_cache(maxsize=1)  # for the preview's next build too
def _templates(theme: Theme, site: Site, links: tuple[PageLink, ...]) -> Environment:
    templates = environment(theme)
    templates.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    templates.filters.update(spoken=spoken, cached=cache)
    templates.globals.update(
        site=site, base=site.url.rstrip("/") + "/" if site.url else "", lessons=list(links), book=BOOK
    )
    return templates


def _pages(
    site: Site, lessons: Sequence[Lesson], results: Results, templates: Environment, skip: Collection[str]
) -> Iterator[tuple[str, bytes]]:
    for position, lesson in enumerate(lessons):
        if lesson.file not in skip:
            yield from _lesson_pages(lesson, position, len(lessons), results, templates)
    if len(lessons) > MOST_LISTED:
        yield CONTENTS, _page(templates, "index.html", root="", path=CONTENTS, title="All lessons")
    if all(lesson.page != "index.html" for lesson in lessons):
        yield "index.html", _page(templates, "index.html", root="", path="index.html", title=site.title)
    yield "404.html", _page(templates, "404.html")
    if site.url:
        yield "sitemap.xml", _page(templates, "sitemap.xml")


def _lesson_pages(
    lesson: Lesson, position: int, total: int, results: Results, templates: Environment
) -> Iterator[tuple[str, bytes]]:
    entries = entries_of(lesson, results.verdicts[lesson.file])
    proofs = quote(proofs_page(lesson).rpartition("/")[2]) if entries else ""
    body = Body(lesson, results, entries, proofs, templates)
    html = body.html(lesson.body)
    first = max(0, min(position - MOST_LISTED // 2, total - MOST_LISTED))
    values = {"lesson": lesson, "root": body.root, "entries": entries}
    yield (
        lesson.page,
        _page(
            templates,
            "lesson.html",
            **values,
            path=quote(lesson.page),
            title=lesson.title,
            position=position,
            listed=range(first, min(first + MOST_LISTED, total)),
            all_lessons=CONTENTS if total > MOST_LISTED else "",
            proofs=proofs,
            contents=_contents(lesson),
            body=html,
            has_exercises=any(isinstance(part, Exercise) for part in lesson.body),
        ),
    )
    if entries:
        yield (
            proofs_page(lesson),
            _page(
                templates,
                "proofs.html",
                **values,
                path=quote(proofs_page(lesson)),
                title=f"What was checked in “{lesson.title}”",
                back=body.root + quote(lesson.page),
                sections=sections_of(lesson, entries),
                conventions=lesson.source.conventions,
                symbols=results.symbols[lesson.file],
                said_in={source_of(entry.formula.mathml): entry.number for entry in entries[::-1]},
                printed=printed_claims(html),
                numbers={entry.formula.claim.mathml: entry.number for entry in entries[::-1] if entry.formula.claim},
            ),
        )


def _contents(lesson: Lesson) -> list[tuple[Heading, Markup]]:
    """The headings down to the first level at which there are enough, each with its HTML."""
    headings = lesson.headings[1:] if lesson.has_title_heading else lesson.headings
    for level in range(1, 7):
        listed = [heading for heading in headings if heading.level <= level]
        if len(listed) >= FEWEST_HEADINGS:
            return [(heading, heading_html(heading.text)) for heading in listed]
    return []


def proofs_page(lesson: Lesson) -> str:
    return lesson.page.removesuffix(".html") + ".proofs.html"


def _name_clashes(lessons: Sequence[Lesson]) -> list[Problem]:
    taken = {proofs_page(lesson): f"the list of proofs of {lesson.file}" for lesson in lessons}
    taken |= {BOOK: "the page that holds every lesson", CONTENTS: "the list of all lessons"}
    taken["404.html"] = "the page for a missing address, which templates/404.html can replace"
    return [
        Problem(Place(lesson.file), f"{lesson.page} is already {taken[lesson.page]}", "Rename this lesson.")
        for lesson in lessons
        if lesson.page in taken
    ]


def _font_css(font: Mapping[str, str]) -> bytes:
    # Inside a style sheet the font arrives before the first paint. From disk, it could not be preloaded.
    source = f'url(data:font/woff2;base64,{font["woff2"]}) format("woff2")'
    return f'/* STIX Two Math: see OFL.txt */\n@font-face {{ font-family: "Lesson Math"; src: {source}; }}\n'.encode()
