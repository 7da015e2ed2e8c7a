"""Reading and comparing pictures."""

import operator
import re
from collections import Counter
from dataclasses import dataclass

_PPM_HEADER = re.compile(rb"P6\n(?:#.*\n)?(\d+) (\d+)\n255\n")


@dataclass(frozen=True)
class Tolerance:
    """In each frame, at most `share` of the channels differ by more than `steps` of 255."""

    steps: int
    share: float

    def measure(self, first: bytes, second: bytes) -> tuple[float, int]:
        """Gives the share that does, and the largest difference."""
        steps = Counter(map(operator.sub, first, second))
        beyond = sum(count for step, count in steps.items() if abs(step) > self.steps)
        return beyond / len(first), max(max(steps), -min(steps))


def frames_of(pictures: bytes) -> list[bytes]:
    """Splits a stream of PPM files."""
    frames = []
    end = 0
    while header := _PPM_HEADER.match(pictures, end):
        end = header.end() + int(header[1]) * int(header[2]) * 3
        frames.append(pictures[header.end():end])
    return frames
