// Answers the forms of exercises.

/** @type {(item: HTMLElement, asked: number | null) => Choice} */
function choiceOf(item, asked) {
  const right = item.hasAttribute("data-right");
  const rounded = item.querySelector(".label")?.textContent?.match(/≈[^=≈.]*\.(\d+)\s*$/);
  const places = rounded && !right ? rounded[1].length : asked;
  return { item, right, places, value: numberOf(item.dataset.value ?? "") };
}

/** @type {(verdict: Judgement["verdict"], asked: number | null) => string} */
function replyTo(verdict, asked) {
  if (verdict === "unread") return "That could not be read as one number. Type one such as 2/9, 0.45, 45% or ln 5.";
  if (verdict === "unequal") return "The numbers on the two sides differ. Which is your answer?";
  if (verdict === "wrong") return "Not quite. Try again, or open the solution.";
  if (asked === null) return "Nearly there. Give it exactly, as a fraction.";
  return `Nearly there. Round it to ${asked} decimal place${asked === 1 ? "" : "s"}.`;
}

/** @type {(form: HTMLFormElement, exercise: Element) => void} */
function check(form, exercise) {
  const asked = form.dataset.places ? Number(form.dataset.places) : null;
  const items = /** @type {NodeListOf<HTMLElement>} */ (exercise.querySelectorAll(".answers > li"));
  const options = [...items].map((item) => choiceOf(item, asked));
  const feedback = /** @type {HTMLElement} */ (form.querySelector(".feedback"));
  const answer = form.answer.value;

  /** @type {(verdict: string, reply: Choice | string) => void} */
  function show(verdict, reply) {
    feedback.dataset.verdict = verdict;
    feedback.replaceChildren(...(typeof reply === "string" ? [reply] : reply.item.cloneNode(true).childNodes));
    for (const copy of feedback.querySelectorAll("[id]")) copy.removeAttribute("id");
  }

  if (!form.querySelector(".choices")) {
    const { verdict, option } = judgeTyped(answer, options);
    show(verdict, option ?? replyTo(verdict, asked));
  } else if (answer) {
    show(options[answer].right ? "right" : "wrong", options[answer]);
  } else {
    show("unread", "Choose an answer first.");
  }
}

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const exercise = form.closest(".exercise");
  if (!exercise) return;
  event.preventDefault();
  check(form, exercise);
});

addEventListener("input", (event) => {
  /** @type {Element} */ (event.target).closest(".exercise form")?.querySelector(".feedback")?.replaceChildren();
});
