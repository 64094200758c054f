"""A job that never ends, where a worker can import it."""


def endless(*_):
    return sum(range(10**15))
