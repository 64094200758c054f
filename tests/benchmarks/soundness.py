"""The soundness test at length: soundness.py CLAIMS [FIRST_SEED]. It prints each fault, then a table of verdicts."""

import random
import sys
import time
import traceback
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from cpu_limit import TooSlow, cpu_limit
from random_claims.claim import judged
from random_claims.kinds import SHARES

COLUMNS = ("proved", "refuted", "undecided", "unreadable", "too slow", "FAULT")


def status_of(kind, rng):
    claim = kind(rng)
    try:
        with cpu_limit():
            return judged(claim, rng)
    except TooSlow:
        print("too slow:", claim.lesson, flush=True)
        return "too slow"
    except Exception as error:
        print("FAULT:", claim.lesson, "".join(traceback.format_exception(error)[-2:]), sep="\n", flush=True)
        return "FAULT"


def main(claims, first_seed=0):
    seen, seconds = defaultdict(Counter), defaultdict(list)
    for seed in range(first_seed, first_seed + claims):
        rng, start = random.Random(seed), time.process_time()
        [kind] = rng.choices(list(SHARES), SHARES.values())
        seen[kind][status_of(kind, rng)] += 1
        seconds[kind].append(time.process_time() - start)
    print(f"| Kind | {' | '.join(COLUMNS)} | median ms | mean ms |", "|---" * (len(COLUMNS) + 3) + "|", sep="\n")
    for kind in (kind for kind in SHARES if kind in seen):
        times = sorted(seconds[kind])
        figures = [
            *(seen[kind][column] for column in COLUMNS),
            1000 * times[len(times) // 2],
            1000 * sum(times) / len(times),
        ]
        print(f"| {kind.__name__} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")
    return int(any(counts["FAULT"] for counts in seen.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
