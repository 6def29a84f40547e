"""Measurements of speed, memory and accuracy. Run one with `python -m benchmarks.<name>`."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
