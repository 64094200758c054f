// Checks the answers to exercises.

for (const exercise of document.querySelectorAll(".exercise")) {
  const form = /** @type {HTMLFormElement} */ (exercise.querySelector("form"));
  const feedback = /** @type {HTMLElement} */ (form.lastElementChild);
  const places = form.dataset.places;
  const answers = [.../** @type {NodeListOf<HTMLElement>} */ (exercise.querySelectorAll(".answers > li"))];

  /** The answer's entry, or what to say when it has none. @type {(text: string) => HTMLElement | string} */
  function judge(text) {
    if (form.querySelector(".choices")) return text ? answers[+text] : "Choose an answer first.";
    const typed = readRational(text);
    if (!typed) return "Type a number: a fraction, a decimal or a percentage.";
    /** Is it less than 1/`parts` from the entry's value? @type {(parts: bigint) => (answer: HTMLElement) => boolean} */
    const within = (parts) => (answer) => {
      const value = readRational(answer.dataset.value ?? "");
      return !!value && ((typed.n * value.d - value.n * typed.d) * parts) ** 2n < (typed.d * value.d) ** 2n;
    };
    const exact = answers.find((answer) => answer.dataset.value === typed.n + (typed.d > 1n ? `/${typed.d}` : ""));
    // An answer may be a rounding of an entry, or have more places than were asked for.
    const given = text.match(/[.,](\d{2,})\s*$/)?.[1].length;
    const unit = Math.min(given ?? Infinity, +(places ?? Infinity));
    const near = isFinite(unit) ? answers.find(within(2n * 10n ** BigInt(unit))) : undefined;
    if (!exact && near?.hasAttribute("data-right"))
      return `Nearly there. Give it ${places ? `to ${places} decimal place${places === "1" ? "" : "s"}` : "exactly, as a fraction"}.`;
    return exact ?? near ?? "Not quite. Try again, or open the solution.";
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const answer = judge(form.answer.value);
    const plain = typeof answer === "string";
    feedback.replaceChildren(...(plain ? [answer] : answer.cloneNode(true).childNodes));
    feedback.dataset.verdict = !plain && answer.hasAttribute("data-right") ? "right" : "wrong";
  };
  form.oninput = () => feedback.replaceChildren();
}
