from mlesite.markdown.text import formulas_in
from mlesite.values.site import Config
from mlesite.values.source import Source

NOTES = r"""---
title:Broken
verify: false
---
$a=1$ [@fisher] ![](gone.png) @fig-none {cite}`b`

```{hlist}
$b=2$ and $\oops=3$.
```

$$c=4\label{x}$$ $$d=5\label{x}$$

```{r file=gone.R}
e$f$g
```

| a |
|-|
| 1 | $h=6$ |

::: note
$i=7$
"""


def test_notes_give_every_formula_in_order_whatever_their_problems():
    found, problems = formulas_in(Source("/any/notes.Rmd", NOTES), Config())
    assert [(it.tex[0], it.place.line, it.claim and it.claim.mark) for it, _ in found] == [
        ("a", 5, "claim"),
        ("b", 8, "claim"),
        ("\\", 8, None),
        ("c", 11, "claim"),
        ("d", 11, "claim"),
        ("h", 19, "claim"),
        ("i", 22, "claim"),
    ]
    assert sorted(problem.place.line for problem in problems) == [2, 5, 5, 7, 8, 11, 19, 21]
