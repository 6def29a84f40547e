import pytest

from engine import read_table
from engine.errors import InputError
from engine.export import link

NAMES = ",".join(f"x{j}" for j in range(1000)).encode() + b"\n"


@pytest.mark.parametrize("pairs", [200, 19_000])
def test_a_long_line_of_names_over_many_short_rows_is_refused(pairs):
    with pytest.raises(InputError) as refusal:
        read_table(NAMES + b"1,2\n2,1\n" * pairs)
    assert (refusal.value.code, refusal.value.details) == ("mostly_unwritten", {"columns": 1000})


def test_a_link_that_holds_such_a_table_is_refused(reference):
    with pytest.raises(InputError) as refusal:
        link.unpack((reference / "awkward" / "slow_wide.token").read_text().strip())
    assert refusal.value.code == "mostly_unwritten"


def test_a_long_title_over_many_short_rows_is_read():
    content = b"# " + b"word " * 100 + b"\nx y\n" + b"1 2\n2 1\n" * 3000
    assert read_table(content).cells.shape == (6000, 2)
