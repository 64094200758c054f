"""What data the explorer takes, from an author's preset or from a reader."""

MOST_OBSERVATIONS = 2000
LARGEST_OBSERVATION = 1_000_000
