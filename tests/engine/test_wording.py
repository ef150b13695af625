import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.wording import fitted, percent, plain

UNITS = {"k": "e3", "M": "e6", "G": "e9", "T": "e12"}


@pytest.mark.parametrize(
    ("value", "width", "text"),
    [
        (-12.346, 6, "-12.35"),
        (-12.346, 4, "-12"),
        (0.0456, 4, ".046"),
        (-99.96, 5, "-100"),
        (123456, 4, "123k"),
        (3e-7, 5, "3e-7"),
    ],
)
def test_a_number_is_rounded_to_fit(value, width, text):
    assert fitted(value, width) == text


@settings(derandomize=True, max_examples=400)
@given(st.floats(-1e13, 1e13), st.integers(4, 7))
def test_a_fitted_number_is_never_wrong(value, width):
    text = fitted(value, width)
    assert len(text) <= width
    if text not in ("~0", "#" * width):
        shown = float(text[:-1] + UNITS.get(text[-1], text[-1]))
        assert shown == value if value == 0 else 0.6 < shown / value <= 2


def test_nearly_all_is_not_all():
    assert [percent(share) for share in (0, 0.001, 0.8235, 0.999, 1)] == ["0%", "<1%", "82%", ">99%", "100%"]
    assert [plain(value) for value in (-0.0, -20.7077, 123456.7)] == ["0", "-20.71", "123457"]
