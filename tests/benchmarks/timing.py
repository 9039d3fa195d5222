import time

from softmode.analysis.messages import number


def timed(work, repeats=3):
    """The shortest time, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def duration(seconds):
    return f"{number(1000 * seconds, 2)} ms" if seconds < 0.1 else f"{number(seconds, 2)} s"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)
