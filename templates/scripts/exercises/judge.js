// Judges a typed answer against the right one and the foreseen mistakes.

/** Is the answer this option, given that the option may itself be rounded? @type {(side: Side, option: Choice) => boolean} */
function matches({ value }, option) {
  if (option.places === null) return isSame(value, option.value);
  return Math.abs(toFloat(over(minus(value, option.value), powerOfTen(-option.places)))) <= 0.5;
}

/** Is it this option with too few digits? @type {(side: Side, option: Choice) => boolean} */
function comesNear(side, option) {
  if (side.places === null) return false;
  const digits = magnitudeOf(side.value) + 1 + side.places;
  if (!side.value.n || side.places < 1 || (digits < 2 && side.places < 2)) return false; // too rough to tell
  if (abbreviates(side, option.value)) return true;
  // Cut short at the last place, it is one below an option that was rounded up.
  const lost = minus(absolute(option.value), absolute(side.value));
  const sameSign = signOf(side.value) === signOf(option.value);
  return sameSign && side.places === option.places && isSame(lost, powerOfTen(-side.places));
}

/** @type {(side: Side, options: Choice[]) => Judgement} */
function judgeSide(side, options) {
  /** @type {(option: Choice) => Real} */
  const distance = (option) => absolute(minus(option.value, side.value));
  const closestFirst = [...options].sort((a, b) => compare(distance(a), distance(b)));
  const match = closestFirst.find((option) => matches(side, option));
  if (match) return { verdict: match.right ? "right" : "wrong", option: match };
  const near = closestFirst.find((option) => comesNear(side, option));
  return near?.right ? { verdict: "near" } : { verdict: "wrong", option: near };
}

/** @type {(text: string, options: Choice[]) => Judgement} */
function judgeReading(text, options) {
  const sides = readTyped(text);
  const fullest = fullestOf(sides);
  if (fullest) return judgeSide(fullest, options);
  return { verdict: sides.length ? "unequal" : "unread" };
}

/** A comma may mark decimals or thousands, and the reader gets the benefit of the doubt.
 * @type {(text: string, options: Choice[]) => Judgement} */
function judgeTyped(text, options) {
  const asThousands = text.replace(/(?<![\d.])[1-9]\d{0,2}(?:,\d{3})+(?!\d)/g, (number) => number.replaceAll(",", ""));
  const [first, second] = [text, asThousands].map((reading) => judgeReading(reading, options));
  const saysNothing = first.verdict === "unread" || (first.verdict === "wrong" && !first.option);
  return second.verdict === "right" || saysNothing ? second : first;
}
