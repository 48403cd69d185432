"""`python check.py`: install qiyao and its tools into .venv, then lint, type-check and test it."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")
STEPS = [
    ["python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]"],
    ["ruff", "check", "."],
    ["ruff", "format", "--check", "."],
    ["mypy"],
    ["lint-imports"],
    ["npm", "ci", "--no-audit", "--no-fund"],  # pip has brought Node
    ["npm", "run", "lint"],
    ["npm", "run", "types"],
    ["pytest", *sys.argv[1:]],
]

if not TOOLS.exists():
    venv.create(TOOLS.parent, with_pip=True)
os.environ["PATH"] = f"{TOOLS}{os.pathsep}{os.environ['PATH']}"  # npm's scripts call node and python by name
for tool, *arguments in STEPS:
    if status := subprocess.call([shutil.which(tool) or tool, *arguments], cwd=ROOT):
        sys.exit(status)
