// Seeded draws, the same as those of mlesite/figures/sampling.py. A slider changes what each draw gives, not its luck.

const MOST_OUTCOMES = 2000;
const MODULUS = 2 ** 31 - 1;

/** @type {(sample: Sampling, scope: Floats, count: number) => Draws} */
function drawsOf(sample, scope, count) {
  /** @type {Draws} */
  const draws = { outcomes: [], latest: [], count };
  const [low, high] = endsOf(sample, scope);
  const chanceOf = curveOf(sample.chance, scope, "d");
  let total = 0;
  for (let value = Math.ceil(low); value <= Math.min(high, low + MOST_OUTCOMES); value++) {
    const chance = chanceOf(value);
    total += chance;
    if (chance > 0) draws.outcomes.push({ value, chance, upTo: total, count: 0 });
  }
  for (let index = 0, state = 20_240_229; index < count && total > 0; index++) {
    state = (state * 48_271) % MODULUS;
    const outcome = firstReaching(draws.outcomes, (total * state) / MODULUS);
    outcome.count++;
    if (index >= count - FIRST_DRAWS) draws.latest.push(outcome.value);
  }
  return draws;
}

/** @type {(outcomes: Outcome[], luck: number) => Outcome} */
function firstReaching(outcomes, luck) {
  let [low, high] = [0, outcomes.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (outcomes[middle].upTo < luck) low = middle + 1;
    else high = middle;
  }
  return outcomes[low];
}
