"""Checks that a log of spiral-tune marks just the designs that no other beats."""

import json
import sys
from pathlib import Path

designs = json.loads(Path(sys.argv[1]).read_text())["designs"]


def get_costs(some):
    return {(design["slices"], design["cycles_per_frame"]) for design in some}


costs = get_costs(designs)
front = {a for a in costs if not any(b != a and b[0] <= a[0] and b[1] <= a[1] for b in costs)}
assert len(costs) > len(front) > 1
assert get_costs(design for design in designs if design["pareto"]) == front
