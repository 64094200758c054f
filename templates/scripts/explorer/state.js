// The explorer's state is a sample, a candidate, and a draft: text in the field that has not been used yet.
// These functions make states, and touch nothing on the page.

/** @type {(settings: Settings) => Stops} */
const lessonWindow = ({ window }) => windowOf(numberOf(window.low), numberOf(window.high), numberOf(window.step));

/** Data, with all that follows from them alone. @type {(data: Real[], settings: Settings) => Sample} */
function sampleOf(data, settings) {
  const addressed = asAddressed(data, settings.kind);
  const preset = settings.presets.indexOf(addressed);
  const fit = fitTo(settings.model, data);
  const lessons = lessonWindow(settings);
  const stops = windowFor(lessons, fit, preset >= 0);
  return {
    data,
    addressed,
    typed: asTyped(data),
    preset,
    fit,
    stops,
    refitted: stops !== lessons,
    best: bestStop(stops, fit),
  };
}

/** @type {(stops: Stops, fit: Fit) => Real | null} */
function bestStop(stops, { estimate, log }) {
  if (!estimate) return null;
  const below = stopNear(stops, estimate, floorOf);
  const above = stopNear(stops, estimate, ceilingOf);
  return toFloat(minus(log(above), log(below))) > 0 ? above : below;
}

/** @type {(index: number, settings: Settings) => Real[]} */
function presetData(index, { presets, kind }) {
  const texts = presets[index].split(kind === "binary" ? "" : ",");
  return texts.filter(Boolean).map(numberOf);
}

/** @type {(at: Real, sample: Sample) => string} */
const candidateText = (at, sample) => withMinus(plain(at, sample.stops.places));

/** A candidate that was asked for by value. Outside the window it stands as it is.
 * @type {(text: string, sample: Sample, settings: Settings) => {at: Real | null, remark: string}} */
function readCandidate(text, sample, settings) {
  const { stops, fit } = sample;
  const value = fullestOf(readTyped(text))?.value;
  const example = `Try one such as ${candidateText(stopNear(stops, valueAt(stops, 0.6)), sample)}.`;
  if (!value) return { at: null, remark: `${quoted(text)} is not a number. ${example}` };
  if (Math.abs(magnitudeOf(value)) > settings.limits.places || !fit.allows(value)) {
    return {
      at: null,
      remark: `${quoted(text)} is not a value that ${settings.model.parameter} can take here. ${example}`,
    };
  }
  if (isStop(lessonWindow(settings), value)) return { at: value, remark: "" };
  if (!isWithin(stops, value))
    return { at: isExact(value) ? value : numberOf(toFloat(value).toPrecision(6)), remark: "" };
  const at = stopNear(stops, value);
  return {
    at,
    remark: isSame(at, value) ? "" : `The slider moves in steps of ${plain(stops.step)}, so it took its nearest stop.`,
  };
}

/** New data leave the candidate where it is, unless their window has no place for it.
 * @type {(at: Real, sample: Sample, settings: Settings) => Real} */
function carriedOver(at, { stops }, settings) {
  if (isWithin(stops, at)) return isStop(lessonWindow(settings), at) ? at : stopNear(stops, at);
  return stopNear(stops, valueAt(stops, compare(at, stops.low) < 0 ? 0.3 : 0.7));
}

/** With the lesson's own candidate. @type {(sample: Sample, settings: Settings) => State} */
function startingState(sample, settings) {
  return { sample, at: carriedOver(numberOf(settings.start), sample, settings), draft: null };
}

/** @type {(settings: Settings) => State} */
const firstState = (settings) => startingState(sampleOf(presetData(0, settings), settings), settings);

/** `known` is used again if the address holds the same data.
 * @type {(address: URL | Location, settings: Settings, known?: Sample) => {state: State, remark: string}} */
function stateAt(address, settings, known) {
  /** @type {(fault: string) => ReturnType<typeof stateAt>} */
  const unread = (fault) => ({
    state: firstState(settings),
    remark: `This address could not be read, so the default is shown. ${fault}`,
  });
  const parts = partsOf(address);
  let sample = known;
  if (sample?.addressed !== (parts.data ?? settings.presets[0])) {
    const data = parts.data === null ? presetData(0, settings) : readAddressed(parts.data, settings);
    if (data instanceof DataFault) return unread(data.message);
    sample = sampleOf(data, settings);
  }
  if (parts.at === null) return { state: startingState(sample, settings), remark: "" };
  const { at, remark } = readCandidate(parts.at, sample, settings);
  return at ? { state: { sample, at, draft: null }, remark } : unread(remark);
}
