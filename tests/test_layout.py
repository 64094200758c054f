"""Imports run one way: from each stage to those before it, and in no cycle between modules."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "mlesite"

CHECKER_STAGES = ("parse", "bind", "prove", "evaluate", "explain")
# What each part may import, besides itself and `values`.
MAY_IMPORT = {
    "values": set(),
    "disk": set(),
    "cache": {"disk"},
    "typeset": set(),
    "parse": {"typeset"},
    "markdown": {"cache", "typeset", "parse"},
    "project": {"disk", "cache", "markdown", "figures"},
    "bind": {"parse"},
    "prove": {"parse", "bind"},
    "evaluate": {"parse", "bind"},
    "explain": {"typeset", "parse", "bind", "prove"},
    "checker": {"parse", "bind", "prove", "evaluate", "explain"},
    "figures": set(),
    "output": {"disk", "cache", "markdown", "figures"},
    "jobs": {"disk", "cache", "parse", "project", "checker", "figures", "output"},
    "pipeline": {"disk", "cache", "project", "jobs", "output"},
    "report": {"disk", "jobs", "pipeline"},
    "preview": {"disk", "cache", "project", "jobs", "output", "pipeline", "report"},
    "in_place": {"disk", "cache", "markdown", "project", "jobs", "pipeline"},
    "audit": {"typeset", "markdown", "project", *CHECKER_STAGES, "checker", "jobs", "pipeline", "report"},
    "new": {"output"},
    "cli": {"disk", "project", "jobs", "output", "pipeline", "report", "preview", "in_place", "audit", "new"},
    "__main__": {"cli"},
}
HOMES = {"sympy": {"prove"}, "matplotlib": {"figures"}}

FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path
    for path in PACKAGE.rglob("*.py")
    if path.name != "__init__.py"
}


def imports_of(module):
    """Those inside functions, and those made only for types, count too."""
    for node in ast.walk(ast.parse(FILES[module].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            for alias in node.names:
                whole = f"{node.module}.{alias.name}"
                yield whole if whole in FILES or node.module == "mlesite" else node.module


IMPORTS = {module: set(imports_of(module)) for module in FILES}


def part_of(module):
    """Each stage of the checker is a part of its own."""
    _, top, *inner = module.split(".")
    return inner[0] if top == "checker" and inner and inner[0] in CHECKER_STAGES else top


@pytest.mark.parametrize("part", sorted(set(map(part_of, FILES))))
def test_a_stage_imports_only_from_earlier_stages(part):
    allowed = MAY_IMPORT[part] | {part, "values"}
    for module in (module for module in FILES if part_of(module) == part):
        for imported in IMPORTS[module]:
            library = imported.partition(".")[0]
            if library == "mlesite":
                assert part_of(imported) in allowed, f"{module} imports {imported}"
            assert part in HOMES.get(library, {part}), f"{module} imports {library}"


def test_the_stages_form_no_cycle():
    assert len(list(TopologicalSorter(MAY_IMPORT).static_order())) == len(MAY_IMPORT)


def test_the_modules_form_no_cycle():
    graph = {module: imported & FILES.keys() for module, imported in IMPORTS.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(FILES)


def test_a_class_name_means_one_thing():
    nodes = (node for path in FILES.values() for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    counts = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1] == []
