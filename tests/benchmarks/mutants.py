"""Every mutant of the shipped lessons: mutants.py [LESSON…]. It prints where true_mutants.toml differs."""

import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from cpu_limit import TooSlow, cpu_limit
from mutation import LESSONS, STILL_TRUE, mutants, survives


def is_accepted(mutant):
    try:
        with cpu_limit():
            return survives(mutant)
    except TooSlow:
        print("too slow:", mutant.listed, flush=True)
        return False


def main(names):
    differs = False
    for name in names:
        start, found = time.process_time(), list(mutants(name))
        survivors, listed = {mutant.listed for mutant in found if is_accepted(mutant)}, set(STILL_TRUE.get(name, ()))
        print(f"{name}: {len(survivors)} of {len(found)} survive, in {time.process_time() - start:.0f} s")
        for tex in sorted(survivors ^ listed):
            print("  not listed:" if tex in survivors else "  listed, but fails:", tex, flush=True)
        differs |= survivors != listed
    return int(differs)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or LESSONS))
