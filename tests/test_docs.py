"""Every Python example in the docs runs as it stands."""

import re
import shutil

import pytest
from streamlit.testing.v1 import AppTest

from benchmarks.harness import ROOT

PENGUINS = "bill,island,species\n" + "".join(
    f"{38 + 9 * (i % 2) + i / 10},{'ABC'[i % 3]},{('Adelie', 'Gentoo')[i % 2]}\n" for i in range(30)
)
EXAMPLES = {
    f"{file.name}-{number}": code
    for file in [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", file.read_text("utf-8"), re.S))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, tmp_path, monkeypatch):
    code = EXAMPLES[name]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "penguins.csv").write_text(PENGUINS)
    shutil.copy(ROOT / "tests/fixtures/version_1.thetalab.json", "own.thetalab.json")
    if "from ui." in code:  # a page
        assert not AppTest.from_string(code, default_timeout=120).run().exception
    else:
        exec(compile(code, name, "exec"), {})
