from xml.etree import ElementTree

import pytest

import engine
import gridtui

LEVEL = gridtui.parse("S..G", name="<b>&")
RESULTS = {
    "level": lambda: LEVEL,
    "run": lambda: gridtui.train(LEVEL, episodes=20),
    "solution": lambda: gridtui.solve(LEVEL),
    "comparison": lambda: gridtui.compare(LEVEL, runs=2, episodes=20),
}


def test_gridtui_has_all_that_engine_has():
    assert {name: getattr(gridtui, name) for name in engine.__all__} == {
        name: getattr(engine, name) for name in engine.__all__
    }


@pytest.mark.parametrize("kind", RESULTS)
def test_each_result_is_brief_as_text_and_can_be_drawn(kind, tmp_path):
    result = RESULTS[kind]()
    picture = gridtui.draw(result)
    assert len(repr(result)) < 200 and len(repr(picture)) < 200
    picture.save(tmp_path / "it.svg")
    for root in (ElementTree.parse(tmp_path / "it.svg").getroot(), ElementTree.fromstring(picture._repr_svg_())):
        assert root[0].text.startswith("<b>&")


def test_what_cannot_be_drawn_or_saved_is_refused(tmp_path):
    assert "Episode" in gridtui.draw(RESULTS["run"](), "return").svg
    with pytest.raises(gridtui.InputError, match="not int"):
        gridtui.draw(3)
    with pytest.raises(gridtui.InputError, match="did you mean arrows"):
        gridtui.draw(RESULTS["solution"](), "arrow")
    with pytest.raises(gridtui.InputError, match=r"name it it\.svg"):
        gridtui.draw("cliff").save(tmp_path / "it.png")
