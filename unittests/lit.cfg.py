# ruff: noqa: F821 (lit supplies `config` and `lit_config`)
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"])

config.name = "Spiral-Unit"
config.test_format = lit.formats.GoogleTest("bin", "-unittests")
config.test_source_root = config.test_exec_root = str(build)
