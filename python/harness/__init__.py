"""A benchmark harness for reduce, scan, fold and saxpy."""

from pathlib import Path

# pip puts a whole installation here: bin/, include/, lib/ and share/.
PREFIX = Path(__file__).parent / "prefix"
