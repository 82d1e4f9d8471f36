"""Checks that the log of a search is consistent."""

import json
import sys
from pathlib import Path

log = json.loads(Path(sys.argv[1]).read_text())
metric, candidates = log["metric"], log["candidates"]
assert not any("failure" in candidate for candidate in candidates)
choices = [(c["lanes"], c["rule_tree"], c["settings"]) for c in candidates]
assert len(set(choices)) == len(choices)
assert log["best"] in candidates

field = log["finalists"] if metric == "time" else candidates
assert field[0] == candidates[0], "the untuned kernel competes"
assert log["best"][metric] == min(candidate[metric] for candidate in field)

front = [(c["size"], c["time"]) for c in log.get("pareto", [])]
assert front == sorted(front) == sorted(front, key=lambda point: -point[1])
