"""Speed and accuracy targets, each beside its peer or baseline from the same run.

They drive the server and the pages with the tests' own helpers.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent.parent / "tests"))
