"""Large projects for the benchmark, each as its files by path."""

import re

# No two of these lessons share a claim, a model or a curve.
LESSON = r"""# Lesson NUMBER

Take $0 \le k \le n${.given}. With NUMBER more failures, $L(p) = p^k (1-p)^{n-k+NUMBER}${.define},
$\ell(p) = \log L(p)${.define} and $\hat p = \operatorname{argmax}_{p\in[0,1]} L(p)${.define}.

```explorer
likelihood: L(p)
estimate: \hat p
observations: binary
define: k = \sum_{i=1}^n x_i
window: [0, 1]
step: 0.01
presets: [{name: Few, data: 3 of 5}, {name: Many, data: 60 of 100}]
```

## The peak

For $0<k<n${.given} and $0<p<1${.given}, solve

$$\ell'(p) = \frac{k}{p} - \frac{n-k+NUMBER}{1-p} = 0$$ {.solve}

Then $k(1-p) = p(n-k+NUMBER)$, so $\hat p = \frac{k}{n+NUMBER}$, and $\ell''(p) < 0$.
"""


def course_of(lessons):
    return {f"content/lesson-{n}.md": LESSON.replace("NUMBER", str(n)) for n in range(1, lessons + 1)}


def page_of_givens(givens):
    """Each given reaches all that follows it, and one claim needs it."""
    paragraphs = (f"Let $a_{{{n}}} > {n}${{.given}}. Then $2a_{{{n}}} > {2 * n}$.\n" for n in range(1, givens + 1))
    return {"content/index.md": "\n".join(["# Many givens\n", *paragraphs])}


def page_of_definitions(definitions):
    """Each function has one claim about it."""
    paragraph = "Let $f_{N}(x) = x^2 + Nx${.define}. Then $f_{N}'(x) = 2x + N$.\n"
    paragraphs = (paragraph.replace("N", str(n)) for n in range(1, definitions + 1))
    return {"content/index.md": "\n".join(["# Many definitions\n", *paragraphs])}


def unchecked_course_of(lessons):
    """The same lessons with no explorer and no proofs, so that a thousand are quick to build."""
    plain = re.sub("```explorer.*?```", "", LESSON, flags=re.DOTALL)
    texts = {f"content/lesson-{n}.md": plain.replace("NUMBER", str(n)) for n in range(1, lessons + 1)}
    return texts | {"content/site.toml": "verify = false\n"}
