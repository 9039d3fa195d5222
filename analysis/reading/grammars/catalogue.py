"""Which grammar, if any, a text follows."""

from collections.abc import Callable

from softmode.analysis.reading.grammars import ames, arff, ipac, lammps, oommf, plumed, xvg
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Reading

type Reader = Callable[[list[str], Reading], Table]

_READERS: dict[Callable[[str], bool], Reader] = {
    lammps.is_dump: lammps.read_dump,
    lammps.is_averages: lammps.read_averages,
    lammps.is_log: lammps.read_log,
    plumed.is_plumed: plumed.read_plumed,
    oommf.is_oommf: oommf.read_oommf,
    arff.is_arff: arff.read_arff,
    xvg.is_xvg: xvg.read_xvg,
    ipac.is_ipac: ipac.read_ipac,
    ames.is_ames: ames.read_ames,
}


def grammar_of(head: str) -> Reader | None:
    """The reader for the lines of a file that starts like this."""
    return next((read for recognises, read in _READERS.items() if recognises(head)), None)
