"""The form that a lesson or a site chooses for a distribution on which books disagree."""

from mlesite.values.claims import FORMS, Conventions


def convention_fault(name: str, form: object) -> tuple[str, str] | None:
    """A message and a hint, unless that is a form of that distribution."""
    if name not in FORMS:
        return f'"{name}" is not a distribution with forms to choose from', f"those are {' and '.join(FORMS)}"
    if form not in FORMS[name]:
        return f'"{form}" is not a form of the {name} distribution', f"write {' or '.join(FORMS[name])}"
    return None


def merged(site: Conventions, lesson: Conventions) -> Conventions:
    return tuple(sorted((dict(site) | dict(lesson)).items()))
