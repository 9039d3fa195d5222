"""The entry point. It imports nothing heavy before it knows what is asked."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from softmode.app.cli.arguments import Command, window_parser


def main(argv: Sequence[str] | None = None) -> int:
    # Softmode spreads work over the cores itself. `serial_blas` can hold BLAS back for only one caller at a time.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in list(Command):
        # The libraries' objects are never garbage. Searching them, as they load and at the exit, takes
        # a fifth of a small table's time.
        gc.disable()
        from softmode.app.cli.run import run

        if argv is None:  # the process is Softmode's own
            gc.freeze()
            atexit.register(gc.freeze)
        gc.enable()
        return run(Command(words[0]), words[1:])
    arguments = window_parser().parse_args(words)
    from softmode.app.window.launch import launch

    return launch(arguments.file, arguments.example)


if __name__ == "__main__":
    sys.exit(main())
