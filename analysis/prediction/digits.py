"""Numbers for a table in a paper, where the digits follow the error."""

import math

from softmode.analysis.messages import number, power_of_ten, without_trailing_zeros

ERROR_DIGITS = 2  # of a standard error; its estimate ends at the same place
PLAIN_DIGITS = 4  # of an estimate that has no error
MOST_DIGITS = 15  # a double holds no more
# Outside these powers of ten a number has too many zeros to count, and is written with its power.
SMALLEST_PLAIN = -4
LARGEST_PLAIN = 6
SMALLEST_P = 0.001
NO_VALUE = "–"


def magnitude(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def last_place(value: float, error: float) -> int:
    """The power of ten of the last digit to show: that of the error's second."""
    if math.isfinite(error) and error > 0:
        return magnitude(float(f"{error:.{ERROR_DIGITS - 1}e}")) - ERROR_DIGITS + 1
    if math.isfinite(value) and value != 0:
        return magnitude(value) - PLAIN_DIGITS + 1
    return 0


def to_place(value: float, place: int) -> str:
    """Rounded to the digit at 10^place, with the zeros that say so: 1.50, 1200, 3.40×10⁻⁷."""
    if not math.isfinite(value):
        return NO_VALUE
    if value:
        place = max(place, magnitude(value) - MOST_DIGITS + 1)
    value = round(float(value), -place)
    sign = "−" if value < 0 else ""
    power = magnitude(value) if value else place
    if SMALLEST_PLAIN <= power <= LARGEST_PLAIN:
        return f"{sign}{abs(value):.{max(0, -place)}f}"
    if not value:
        return "0"
    mantissa = f"{abs(value):.{power - place}e}".partition("e")[0]
    return f"{sign}{mantissa}×{power_of_ten(power)}"


def three_digits(value: float) -> str:
    if not math.isfinite(value) or value == 0:
        return to_place(value, 0)
    return to_place(value, magnitude(float(f"{value:.2e}")) - 2)


def short(value: float, place: int) -> str:
    """The same without final zeros, for a number whose digits do not speak of an error."""
    digits, times, power = to_place(value, place).partition("×")
    return without_trailing_zeros(digits) + times + power


def p_value(p: float) -> str:
    if math.isnan(p):
        return NO_VALUE
    if p < SMALLEST_P:
        return f"< {SMALLEST_P}"
    # A third decimal where it tells 0.046 from 0.054.
    return f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def r_squared(r2: float) -> str:
    """Three decimals, and more where those would all be nines."""
    if not math.isfinite(r2) or r2 < -10:
        return number(r2)
    if 0.999 <= r2 < 1 - 1e-8:
        return to_place(r2, magnitude(1 - r2) - 1)
    return to_place(r2, -3)
