// Joins a figure's controls to its state. Until one is used, the page shows what the build drew.

const FIRST_DRAWS = 20;
const MOST_DRAWS = 10_000;

/** Null if it holds none, which the field then says. @type {(field: HTMLInputElement) => Real | null} */
function numberIn(field) {
  const text = field.value.trim().replace("−", "-");
  const mayBeThousands = /[1-9]\d*,\d{3}$/.test(text); // which is refused, since it may also be a decimal
  const typed = readNumber(mayBeThousands ? text : text.replace(",", "."));
  field.setCustomValidity(typed ? "" : "Type a number, such as 2, 0.6 or 3/5.");
  field.ariaInvalid = `${!field.reportValidity()}`;
  return typed;
}

/** @type {(root: HTMLElement, model: FigureModel) => void} */
function startFigure(root, model) {
  const plots = [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(".plot"))];
  const start = settled(model, Object.fromEntries(model.sliders.map(({ value }, index) => [`p${index}`, value])));
  let scope = start;
  let drawCount = FIRST_DRAWS;
  /** The states that a climb has passed through. @type {Floats[]} */
  let trail = [];
  const drawn = () => (model.sample ? drawsOf(model.sample, scope, drawCount) : { outcomes: [], latest: [], count: 0 });

  /** @type {(next: Floats, passed?: Floats[]) => void} */
  function show(next, passed = []) {
    scope = settled(model, next);
    trail = passed;
    const draws = drawn();
    model.panels.forEach((panel, index) => showPanel(plots[index], panel, frameOf(panel, scope, draws), trail));
    showValues(root, model, scope);
    showText(root.querySelector("output[name=drawn]"), withCommas(drawCount));
  }

  root.querySelectorAll(".control").forEach((control, index) => {
    const [range, field] = control.querySelectorAll("input");
    range.addEventListener("input", () => show({ ...scope, [`p${index}`]: range.valueAsNumber }));
    field.addEventListener("change", () => {
      const typed = numberIn(field);
      if (typed) show({ ...scope, [`p${index}`]: toFloat(typed) });
    });
  });

  model.panels.forEach((panel, index) => {
    const handles = panel.marks.filter((mark) => mark.drags.length);
    if (!handles.length) return;
    followDrags(find(plots[index], ".frame"), [...plots[index].querySelectorAll(".candidate")], ({ x, y }, dot) => {
      const { across, up } = frameOf(panel, scope, drawn());
      const target = [valueAlong(across, within(0, 1, x)), valueAlong(up, within(0, 1, y))];
      show(dragged(model, handles[dot], scope, target));
    });
  });

  /** @type {Record<string, (value: number) => void>} */
  const actions = {
    set(index) {
      const values = Object.entries(model.buttons[index]).map(([leaf, value]) => [leaf, floatOf(value, scope)]);
      show({ ...scope, ...Object.fromEntries(values.filter(([, value]) => isFinite(Number(value)))) });
    },
    draw(more) {
      drawCount = Math.min(MOST_DRAWS, drawCount + more);
      show(scope);
    },
    climb() {
      const next = model.climb ? climbed(model, model.climb, scope) : scope;
      show(next, [...(trail.length ? trail : [scope]), next]);
    },
    reset() {
      drawCount = FIRST_DRAWS;
      show(start);
    },
  };
  for (const button of root.querySelectorAll("button")) {
    button.addEventListener("click", () => actions[button.name](Number(button.value)));
  }
}
