"""The entry point. It imports nothing heavy before it knows what is asked."""

import os
import sys
from collections.abc import Sequence

from softmode.app.cli.arguments import COMMANDS, command_parser, window_parser


def main(argv: Sequence[str] | None = None) -> int:
    # Softmode spreads work over the cores itself. `serial_blas` can hold BLAS back for only one caller at a time.
    os.environ.update(OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")
    words = list(sys.argv[1:] if argv is None else argv)
    if words and words[0] in COMMANDS:
        arguments = command_parser(words[0]).parse_intermixed_args(words[1:])
        from softmode.app.cli.run import run

        return run(words[0], arguments)
    arguments = window_parser().parse_args(words)
    from softmode.app.window.launch import launch

    return launch(arguments.file, arguments.example)


if __name__ == "__main__":
    sys.exit(main())
