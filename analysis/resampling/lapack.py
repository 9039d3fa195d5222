"""The LAPACK routines that NumPy lacks. SciPy's own wrappers hold the GIL, so they are called by address.

`scipy.linalg.cython_lapack` exports each routine as a capsule, whose name is its C signature. A call
with the wrong types would corrupt memory, so that signature is checked, and it also says whether this
build of SciPy has 32-bit or 64-bit integers.

LAPACK reads matrices by columns and NumPy stores them by rows, so LAPACK's lower triangle is our upper.
"""

import ctypes
import re
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from softmode.analysis import libraries
from softmode.analysis.arrays import Array
from softmode.analysis.work import serial_blas_again

type Integer = type[ctypes.c_int32] | type[ctypes.c_int64]

_BLOCK_COLUMNS = 16  # LAPACK's default of 32 is slower on matrices this small
_LOWER = b"L"
_FROM_THE_LEFT = b"L"
_PLAIN = b"N"  # not transposed, or with no unit diagonal
_REFLECTION_WORKSPACE = 65 * 64  # what dormtr needs for a block of reflections, besides its columns

# The types of each routine's arguments, all of them pointers. The last is always LAPACK's status, `info`.
_ARGUMENTS = {
    "dsytrd": "char int double int double double double double int int",
    "dormtr": "char char char int int double int double double int double int int",
    "dpotrf": "char int double int int",
    "dtrtri": "char char int double int int",
    "dpstrf": "char int double int int int double double int",
}
# Cython prefixes a type that a module defines, such as `d` for double, with that module's name.
_CYTHON_PREFIX = re.compile(r"__pyx_t_\w+cython_(?:lapack|blas)_")
_INTEGERS: dict[str, Integer] = {
    "int": ctypes.c_int32,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "npy_int64": ctypes.c_int64,
}


class Routine:
    """One routine of LAPACK. A call takes all of its arguments but `info`, which it checks."""

    def __init__(self, name: str, signature: str, address: int) -> None:
        self.name = name
        self.integer = integer_type(name, signature)
        n_arguments = len(_ARGUMENTS[name].split())
        prototype = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * n_arguments)
        self._function = prototype(address)

    def __call__(self, *arguments: object) -> None:
        info = self.integer()
        self._function(*arguments, ctypes.byref(info))
        # A positive status means a matrix of low rank. dpstrf is called for those, and the others never get one.
        if info.value < 0:
            raise np.linalg.LinAlgError(f"LAPACK's {self.name} refused its argument {-info.value}.")

    def pointer_to(self, value: int) -> object:
        return ctypes.byref(self.integer(value))


def integer_type(name: str, signature: str) -> Integer:
    """The integers that a routine takes, from its signature, such as "void (char *, int *, …)"."""
    found = _CYTHON_PREFIX.sub("", signature)
    for spelling, integer in _integer_spellings().items():
        c_types = {"char": "char", "double": "d", "int": spelling}
        arguments = ", ".join(f"{c_types[kind]} *" for kind in _ARGUMENTS[name].split())
        if found == f"void ({arguments})":
            return integer
    raise ImportError(f"This build of SciPy declares LAPACK's {name} in an unknown way: {signature}.")


def _integer_spellings() -> dict[str, Integer]:
    """`blas_int` is SciPy's own name for either width, and its build configuration says which."""
    build = libraries.scipy.show_config(mode="dicts")["Build Dependencies"]
    is_64_bit = dict(build["blas"]).get("cython blas ilp64", False)
    return {**_INTEGERS, "blas_int": ctypes.c_int64 if is_64_bit else ctypes.c_int32}


@dataclass(frozen=True)
class Routines:
    dsytrd: Routine  # reduces a symmetric matrix to tridiagonal form, by reflections
    dormtr: Routine  # applies those reflections
    dpotrf: Routine  # Cholesky
    dtrtri: Routine  # inverts a triangle
    dpstrf: Routine  # Cholesky with pivots


@cache
def load() -> Routines:
    """Call it before work is spread over threads, so that SciPy's own BLAS is held to one thread too."""
    capsules = vars(libraries.cython_lapack)["__pyx_capi__"]
    serial_blas_again()
    name_prototype = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)
    address_prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    name_of = name_prototype(("PyCapsule_GetName", ctypes.pythonapi))
    address_of = address_prototype(("PyCapsule_GetPointer", ctypes.pythonapi))

    def routine(name: str) -> Routine:
        capsule = capsules[name]
        signature = name_of(capsule)
        return Routine(name, signature.decode(), address_of(capsule, signature))

    return Routines(**{name: routine(name) for name in _ARGUMENTS})


class Tridiagonal(NamedTuple):
    """T = QᵀAQ for each A in a stack of b symmetric matrices. Q leaves the first axis as it is."""

    diagonal: Array  # (b, n)
    subdiagonal: Array  # (b, n − 1)
    reflections: Array  # (b, n, n): with their scales, they make Q
    scales: Array  # (b, n)

    def in_old_basis(self, vectors: Array) -> Array:
        """Q·z for each vector z of each matrix, (b, k, n). That takes far less time than forming Q."""
        dormtr = load().dormtr
        turned = np.array(vectors, float, order="C")
        _, n_vectors, n = turned.shape
        workspace = np.empty(_BLOCK_COLUMNS * n_vectors + _REFLECTION_WORKSPACE)
        size = dormtr.pointer_to(n)
        count = dormtr.pointer_to(n_vectors)
        room = dormtr.pointer_to(len(workspace))
        work = workspace.ctypes.data
        stacks = (_addresses(self.reflections), _addresses(self.scales), _addresses(turned))
        for matrix, scales, own in zip(*stacks, strict=True):
            dormtr(_FROM_THE_LEFT, _LOWER, _PLAIN, size, count, matrix, size, scales, own, size, work, room)
        return turned


def tridiagonalise(matrices: Array) -> Tridiagonal:
    dsytrd = load().dsytrd
    n_matrices, n, _ = matrices.shape
    reflections = np.array(matrices, float, order="C")  # a copy, which LAPACK overwrites
    diagonals = np.empty((n_matrices, n))
    subdiagonals = np.empty((n_matrices, n))
    scales = np.empty((n_matrices, n))
    workspace = np.empty(_BLOCK_COLUMNS * n)

    size = dsytrd.pointer_to(n)
    room = dsytrd.pointer_to(len(workspace))
    work = workspace.ctypes.data
    stacks = map(_addresses, (reflections, diagonals, subdiagonals, scales))
    for matrix, diagonal, subdiagonal, own_scales in zip(*stacks, strict=True):
        dsytrd(_LOWER, size, matrix, size, diagonal, subdiagonal, own_scales, work, room)
    return Tridiagonal(diagonals, subdiagonals[:, :-1], reflections, scales)


def inverse_diagonals(matrices: Array) -> Array:
    """diag(A⁻¹) of each positive definite A in a stack. With A = UᵀU, it is the squared rows of U⁻¹, summed."""
    routines = load()
    inverses = np.ascontiguousarray(np.triu(matrices), float)  # a copy, which LAPACK turns into U⁻¹
    size = routines.dpotrf.pointer_to(matrices.shape[-1])
    for matrix in _addresses(inverses):
        routines.dpotrf(_LOWER, size, matrix, size)
        routines.dtrtri(_LOWER, _PLAIN, size, matrix, size)
    return np.einsum("bij,bij->bi", inverses, inverses)


def _addresses(stack: Array) -> range:
    """Where each item of a contiguous stack starts."""
    start = stack.ctypes.data
    return range(start, start + stack.nbytes, stack.strides[0])


def low_rank_root(matrix: Array, tolerance: float) -> Array:
    """F, (rank, n), with FᵀF = `matrix`, by Cholesky with pivots down to `tolerance`."""
    dpstrf = load().dpstrf
    n = len(matrix)
    factor = np.array(matrix, float, order="C")  # a copy, which LAPACK overwrites
    pivots = np.empty(n, dpstrf.integer)
    rank = dpstrf.integer()
    workspace = np.empty(2 * n)
    dpstrf(
        _LOWER,
        dpstrf.pointer_to(n),
        factor.ctypes.data,
        dpstrf.pointer_to(n),
        pivots.ctypes.data,
        ctypes.byref(rank),
        ctypes.byref(ctypes.c_double(tolerance)),
        workspace.ctypes.data,
    )
    pivoted_root = np.triu(factor[: rank.value])
    return pivoted_root[:, np.argsort(pivots)]
