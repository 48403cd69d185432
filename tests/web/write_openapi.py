"""`python tests/web/write_openapi.py FILE`: write the API's description, from which the page's types are made."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from qiyao.web.app import create_app

with TemporaryDirectory() as folder:
    description = create_app(Path(folder, "empty.qiyao")).openapi()
target = Path(sys.argv[1])
target.parent.mkdir(exist_ok=True)
target.write_text(json.dumps(description), "utf-8")
