"""A Jupyter notebook as the Markdown of a lesson, with the outputs that it stores."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any, NamedTuple

from mlesite.markdown.elements import TABLE_FRAME
from mlesite.values.problems import Place, Problem
from mlesite.values.source import ContentError, Source

_PICTURES = {"image/svg+xml": "svg", "image/png": "png", "image/jpeg": "jpg", "image/gif": "gif"}
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_FOR_A_TERMINAL = r"\x1b\[[\d;?]*[A-Za-z]|[^\n]*\r(?!\n)|[\x00-\x08\x0b-\x1f\ufdd0-\ufdd3]"
_IN_A_TABLE = r"<(/?(?:table|thead|tbody|tr|th|td))\b([^<>]*)>|<[^<>]*>|([^<]+)"
_REMOVED = re.compile(r"remove[-_]cell")


class Notebook(NamedTuple):
    source: Source  # whose places are those in the notebook's file
    pictures: dict[str, bytes]  # by their path in the site
    notes: list[Problem]


def read_notebook(file: Source) -> Notebook:
    try:
        notebook = json.loads(file.text)
        writer = _CellWriter(file)
        about = notebook.get("metadata", {})
        language = about.get("language_info", {}).get("name") or about.get("kernelspec", {}).get("language", "python")
        for cell in notebook["cells"]:
            writer.cell(cell, re.sub(r"[^\w+#-]", "", language))
        text = "\n".join(writer.lines) + "\n"
        text.encode()  # JSON can spell half of a character
    except json.JSONDecodeError as error:
        raise ContentError(file.problem(error.pos, f"this notebook is not valid JSON: {error.msg}")) from None
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
        hint = "open it in Jupyter, and save it again"
        raise ContentError(file.problem(0, "this is not a notebook in Jupyter's format 4", hint)) from None
    return Notebook(Source(file.file, text, tuple(writer.origins)), writer.pictures, writer.notes)


class _CellWriter:
    def __init__(self, file: Source) -> None:
        self.file, self.offset = file, 0  # as far as the cells so far reach
        self.lines: list[str] = []
        self.origins: list[Place] = []
        self.pictures: dict[str, bytes] = {}
        self.notes: list[Problem] = []

    def cell(self, cell: dict[str, Any], language: str) -> None:
        lines = self._source_lines(cell["source"])
        place, text = lines[0][1], "\n".join(line for line, _ in lines)
        tags = _tags(cell.get("metadata", {}))
        if any(map(_REMOVED.fullmatch, tags)):
            self.notes.append(Problem(place, "left out a cell marked remove-cell"))
        elif cell["cell_type"] == "code":
            self._code(cell, language, tags, lines)
        elif cell["cell_type"] == "markdown" or (text.startswith("---") and not self.lines):
            for name, data in cell.get("attachments", {}).items():
                path = self._picture(data)
                lines = [(line.replace(f"attachment:{name}", path) if path else line, at) for line, at in lines]
            self._add([*lines, (_open_fence(text), lines[-1][1])])
        elif text.strip():
            self.notes.append(Problem(place, "left out a raw cell"))
        if self.lines:
            self._add([("", lines[-1][1])])

    def _code(self, cell: dict[str, Any], language: str, tags: list[str], lines: list[tuple[str, Place]]) -> None:
        first, last = lines[0][1], lines[-1][1]
        outputs = "\n\n".join(filter(None, self._outputs(cell.get("outputs", []), tags, first)))
        if not outputs and not any(line.strip() for line, _ in lines):
            return
        runs = re.findall("`+", " ".join([outputs, *(line for line, _ in lines)]))
        fence = "`" * max([3, *(len(run) + 1 for run in runs)])
        self._add([(f"{fence}{{code-cell}} {language}", first), (f":tags: [{', '.join(tags)}]", first), *lines])
        below = f"{fence}\n{fence}{{cell-output}}\n\n{outputs}\n{fence}" if outputs else fence
        self._add([(line, last) for line in below.split("\n")])

    def _outputs(self, outputs: list[dict[str, Any]], tags: list[str], place: Place) -> Iterator[str]:
        printed = ""
        for output in outputs:
            if output["output_type"] == "stream":
                printed += "" if f"remove-{output['name']}" in tags else "".join(output["text"])
            elif output["output_type"] == "error":
                printed += f"{output['ename']}: {output['evalue']}\n"
            else:
                yield from (_printed(printed), self._displayed(output["data"], place))
                printed = ""
        yield _printed(printed)

    def _displayed(self, data: dict[str, Any], place: Place) -> str:
        """Its richest form that needs no script."""
        plain, html = ("".join(data.get(f"text/{kind}", "")) for kind in ("plain", "html"))
        if path := self._picture(data):
            return f"![A picture that the code drew]({path})"
        if "<script" not in html and (table := re.search(r"(?s)<table\b.*</table>", html)):
            cells = re.sub(_IN_A_TABLE, _of_a_table, table[0])
            return f"{TABLE_FRAME}{cells}</div>"
        if "text/markdown" in data:
            return "".join(data["text/markdown"])
        if formula := re.fullmatch(r"\s*\$+([^$]+)\$+\s*", "".join(data.get("text/latex", ""))):
            return f"$${' '.join(formula[1].split())}$${{.unchecked}}"  # its author has no way to mark it
        if data.keys() - {"text/plain", "text/latex"} and (
            re.fullmatch(r"(?:<.*>)?", plain) or any("widget" in kind for kind in data)
        ):
            self.notes.append(Problem(place, "left out an output that needs a script or another site"))
            return ""
        return _printed(plain)

    def _picture(self, data: dict[str, Any]) -> str:
        for kind, suffix in _PICTURES.items():
            if text := "".join(data.get(kind, "")):
                content = text.encode() if text.lstrip().startswith("<") else base64.b64decode(text)
                path = f"static/plots/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
                self.pictures[path] = content
                return f"/{path}"
        return ""

    def _source_lines(self, source: str | list[str]) -> list[tuple[str, Place]]:
        """Each with its place in the file. There is at least one."""
        text, start = self.file.text, self.offset
        for key in re.compile(r'"source"\s*:\s*').finditer(text, self.offset):
            value, end = json.JSONDecoder().raw_decode(text, key.end())
            if value == source:
                start, self.offset = key.end(), end
                break
        starts = [string.start() + 1 for string in _STRING.finditer(text, start, self.offset)] or [start]
        lines = re.split(r"\r\n?|\n", "".join(source).replace("\0", "").rstrip("\n"))
        return [(line, self.file.place(starts[min(index, len(starts) - 1)])) for index, line in enumerate(lines)]

    def _add(self, lines: list[tuple[str, Place]]) -> None:
        self.lines += [line for line, _ in lines]
        self.origins += [place for _, place in lines]


def _open_fence(text: str) -> str:
    """A cell's end closes a code block, which would otherwise swallow the cells below, hidden or not."""
    opened = ""
    for indent, fence, rest in re.findall(r"(?m)^( {0,3})(`{3,})([^`\n]*)$", text):
        if not opened:
            opened = indent + fence
        elif fence.startswith(opened.strip()) and not rest.strip():
            opened = ""
    return opened


def _tags(metadata: dict[str, Any]) -> list[str]:
    """With those for the same wish in the settings of Jupyter and Colab."""
    shown = metadata.get("jupyter", {})
    implied = {
        "remove-input": metadata.get("hide_input"),
        "hide-input": shown.get("source_hidden") or metadata.get("cellView") == "form",
        "hide-output": shown.get("outputs_hidden"),
    }
    tags = [re.sub(r"[^\w-]", "", tag).replace("_", "-") for tag in metadata.get("tags", [])]
    return tags + [tag for tag, is_set in implied.items() if is_set]


def _printed(text: str) -> str:
    text = re.sub(_FOR_A_TERMINAL, "", text).rstrip()
    return f'<div class="listing"><pre><samp>{_as_text(text)}</samp></pre></div>' if text else ""


def _of_a_table(found: re.Match[str]) -> str:
    """Only its rows, cells and words are kept."""
    if found[1]:
        return "<" + found[1] + "".join(re.findall(r' (?:col|row)span="\d+"', found[2])) + ">"
    return _as_text(" ".join(re.sub(_FOR_A_TERMINAL, "", unescape(found[3] or "")).split()))


def _as_text(text: str) -> str:
    """On one line, and with no sign that could be read as maths or markup."""
    return re.sub(r"[\n$%@\\`{\[(]", lambda sign: f"&#{ord(sign[0])};", escape(text, quote=False))
