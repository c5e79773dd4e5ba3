"""Usage: numpy_agrees.py HARNESS BACKEND. Compares saved outputs with NumPy's and SciPy's."""

import csv
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import io, signal, sparse  # type: ignore[import-untyped]

Array = NDArray[Any]
sections: list[str] = []
expected: dict[str, Array] = {}


def case(name: str, answer: Array, **keys: object) -> None:
    expected[name] = answer
    sections.append(f"[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()))


def saved(name: str, array: Array) -> str:
    np.save(name, array)
    return f"{name}.npy"


def dense_cases(random: np.random.Generator) -> None:
    cube = random.integers(-1000, 1000, (5, 2100, 7)).astype(np.int32)
    ints = {"type": "i32", "input_file": saved("cube", cube)}
    for axis in (0, 1, -1):
        sums = cube.cumsum(axis, dtype=np.int32)
        case(f"cumsum{axis}", sums, primitive="scan", axis=axis, **ints)
        case(f"max{axis}", cube.max(axis), primitive="reduce", op="max", axis=axis, **ints)
    flipped = np.flip(np.minimum.accumulate(np.flip(cube, 1), 1), 1)
    case("reverse", flipped, primitive="scan", op="min", axis=1, direction="reverse", **ints)
    wide = cube.reshape(35, 2100).sum(1, dtype=np.int64) + 2**40
    case("reshaped", wide, primitive="fold", shape="35x2100", out_type="i64", init="2^40", **ints)
    whole = cube.ravel()[:73000].reshape(-1, 1000).sum(1, dtype=np.int32)
    case("equal", whole, primitive="reduce", segment_length=1000, **ints)

    columns = np.asfortranarray(random.random((300, 40)))
    file = saved("columns", columns)
    case("fortran", columns.sum(0), primitive="reduce", type="f64", axis=0, input_file=file)

    flags = random.integers(0, 2, 5000).astype(np.uint8)
    starts = flags.cumsum(dtype=np.int32) - flags
    keys = {"type": "u8", "out_type": "i32", "input_file": saved("flags", flags)}
    case("flags", starts, primitive="scan", scan="exclusive", **keys)

    rewards = random.random((3, 500, 4))
    pairs = np.stack([np.full_like(rewards, 0.9), rewards], axis=-1)
    returns = np.flip(signal.lfilter([1], [1, -0.9], np.flip(rewards, 1), axis=1), 1)
    keys = {"type": "f64", "op": "affine", "pairs": "split", "input_file": saved("pairs", pairs)}
    case("returns", returns, primitive="scan", axis=1, direction="reverse", **keys)


def ragged_cases(random: np.random.Generator) -> None:
    matrix = sparse.random(400, 400, density=0.005, format="csr", random_state=1)
    assert (np.diff(matrix.indptr) == 0).any()
    keys = {"type": "f64", "input_file": saved("data", matrix.data)}
    sums = np.asarray(matrix.sum(axis=1)).ravel()
    case("csr", sums, primitive="reduce", segments_file=saved("indptr", matrix.indptr), **keys)
    io.mmwrite("general.mtx", matrix.tocsc())
    case("matrix_market", sums, primitive="reduce", segments_file="general.mtx", **keys)
    symmetric = (matrix + matrix.T + sparse.eye(400)).tocsr()
    io.mmwrite("symmetric.mtx", symmetric, symmetry="symmetric")
    keys = {"type": "i64", "input": "constant(1)", "segments_file": "symmetric.mtx"}
    case("degrees", np.diff(symmetric.indptr).astype(np.int64), primitive="reduce", **keys)

    offsets = np.cumsum([0, *random.integers(1, 30, 200), 5000, 1])
    values = random.integers(0, 2**40, offsets[-1])
    np.savetxt("offsets.txt", offsets, fmt="%d")
    keys = {"type": "i64", "input_file": saved("values", values), "segments_file": "offsets.txt"}
    case("reduceat", np.add.reduceat(values, offsets[:-1]), primitive="reduce", **keys)
    scans = np.concatenate([part.cumsum() for part in np.split(values, offsets[1:-1])])
    case("segmented", scans, primitive="scan", **keys)


def main(harness: str, backend: str) -> None:
    random = np.random.default_rng(1)
    dense_cases(random)
    ragged_cases(random)
    keys = {
        "type": "i64",
        "size": 9000,
        "segment_length": "pareto(1.1, 2)",
        "save": "input, output",
    }
    case("drawn", np.empty(0), primitive="reduce", **keys)
    defaults = (
        f"[defaults]\nbackends = {backend}\nscan = inclusive\nsave = output\n"
        "samples = 1\nmax_time = 1ms\nwarm_up = 0\ncache = warm\n"
    )
    Path("cases.ini").write_text(defaults + "".join(sections))
    subprocess.run([harness, "cases.ini", "--out", "run", "--quiet"], check=True)

    with open("run/results.csv", newline="") as file:
        rows = {row["experiment"]: row for row in csv.DictReader(file)}
    offsets = np.load(f"run/data/case-{rows['drawn']['case']}-offsets.npy")
    assert len(offsets) == int(rows["drawn"]["segments"]) + 1
    expected["drawn"] = np.add.reduceat(np.load(f"run/{rows['drawn']['input_file']}"), offsets[:-1])
    for name, answer in expected.items():
        assert rows[name]["status"] == "ok", rows[name]
        output = np.load(f"run/{rows[name]['output_file']}")
        assert (output.shape, output.dtype) == (answer.shape, answer.dtype), name
        if answer.dtype.kind == "f":
            np.testing.assert_allclose(output, answer, rtol=1e-12, err_msg=name)
        else:
            np.testing.assert_array_equal(output, answer, err_msg=name)


if __name__ == "__main__":
    main(*sys.argv[1:])
