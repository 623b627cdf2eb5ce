"""The model-written, model-labelled answers in tests/course/answers: `(verdict, note, source)`, by function."""

import re
from collections import defaultdict
from pathlib import Path

ANSWERS = defaultdict(list)
for path in sorted(Path(__file__).parents[1].glob("course/answers/*.txt")):
    for block in re.split(r"^# %% ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        header, source = block.split("\n", 1)
        function, verdict, note = (part.strip() for part in header.split("|", 2))
        ANSWERS[function].append((verdict, note, source))
