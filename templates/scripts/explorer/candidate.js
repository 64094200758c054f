// The controls that move the candidate.

/** @type {(parts: Parts, settings: Settings, store: Store) => void} */
function connectCandidate({ root, slider, number, plots }, settings, store) {
  /** Where the candidate was when the reader began to type. @type {Real | null} */
  let beforeTyping = null;
  const stops = () => store.current().sample.stops;

  function endTyping() {
    beforeTyping = null;
    number.removeAttribute("data-typing");
  }

  /** @param {Real} value */
  function moveNear(value) {
    endTyping();
    store.adjust({ at: stopNear(stops(), value) });
  }

  function useNumber() {
    if (!beforeTyping) return;
    const { at, remark } = readCandidate(number.value, store.current().sample, settings);
    const kept = beforeTyping;
    endTyping();
    store.adjust({ at: at ?? kept });
    store.say("candidate", remark, !at);
  }

  // Half-typed text, such as the 3 of 3/5, gets no message and leaves no trace.
  number.oninput = () => {
    const { sample, at: current } = store.current();
    beforeTyping ??= current;
    number.setAttribute("data-typing", "");
    const { at } = readCandidate(number.value, sample, settings);
    store.adjust({ at: at && isWithin(sample.stops, at) ? at : beforeTyping });
  };
  number.onblur = number.onchange = useNumber;
  number.onkeydown = (event) => {
    if (event.key === "Enter") useNumber();
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    moveNear((event.key === "ArrowUp" ? plus : minus)(store.current().at, stops().step));
  };

  slider.oninput = () => moveNear(plus(numberOf(slider.value), sliderOrigin(stops())));
  find(root, "[name=nearest]").onclick = () => {
    const { best } = store.current().sample;
    if (best) moveNear(best);
  };
  for (const plot of plots) {
    followDrags(find(plot, ".frame"), [find(plot, ".candidate")], ({ x }) => moveNear(valueAt(stops(), x)));
  }
}
