"""The largest jobs that Softmode takes. Larger ones are refused before memory is spent on them."""

import sys

from softmode.analysis.messages import InputError, number

MIN_ROWS = 3  # two rows lie on a line whatever they hold
MAX_CELLS = 500_000_000
MAX_ROWS = 20_000_000
MAX_COLUMNS = 50_000
MAX_FEATURES = 5_000
MAX_RESAMPLES = 100_000
EXACT_TERMS = 26  # exact INEF takes under a second up to here, and each term more doubles that
MAX_EXACT_TERMS = 30
MAX_UNPACKED_BYTES = 16_000_000_000
MAX_WORKBOOK_BYTES = 1_000_000_000  # a workbook is unpacked in memory, all at once
MAX_LINE_LENGTH = 4_000_000
MAX_FACTOR = 1e150  # in a square or a product, which must stay within the range of floats
MAX_WEIGHT_EXPONENT = 1020  # of two; floats end at 1024
BYTES_PER_NUMBER = 8
ALWAYS_FITS_BYTES = 20_000_000  # small beside the program itself, so the system is not asked

OUT_OF_MEMORY = "This computer has too little free memory for this table; use fewer rows or columns."


def check_table(n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"The table is too large, at about {n_rows:,} rows × {n_columns:,} columns; the limits are "
            f"{MAX_ROWS:,} rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells."
        )


def check_unpacked(n_bytes: float, limit: int) -> None:
    if n_bytes > limit:
        raise InputError(f"The file is too large: it unpacks to more than {limit / 1e9:g} GB.")


def check_memory(n_bytes: float) -> None:
    """Refuse work that needs this much memory on top of what is in use, unless that much is free."""
    if n_bytes <= ALWAYS_FITS_BYTES:
        return
    free = free_memory()
    if n_bytes > free:
        raise InputError(
            f"This computer has too little free memory for this table: it needs about {number(n_bytes / 1e9, 2)} GB, "
            f"and {number(free / 1e9, 2)} GB is free. Close other programs, or use fewer rows or columns."
        )


def free_memory() -> int:
    """The bytes that this process can still take without swapping."""
    import psutil

    free = psutil.virtual_memory().available
    if sys.platform == "linux":
        # Shared servers cap each process's address space, as `ulimit -v` does.
        process = psutil.Process()
        cap, _ = process.rlimit(psutil.RLIMIT_AS)
        if cap != psutil.RLIM_INFINITY:
            free = min(free, max(0, cap - process.memory_info().vms))
    return free
