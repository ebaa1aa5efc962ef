"""Work for another process, which must be able to import it."""

import os


def double_or_crash(numbers):
    return [2 * number or os._exit(1) for number in numbers]
