import json
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from proofboard.checks.rubrics.registry import RubricRegistry

golden = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("golden.py"))))
OLD = {"version": 2, "digest": "a", "verdicts": {"one": "pass"}}


@pytest.mark.parametrize("id", RubricRegistry().ids)
def test_a_rubric_changes_only_with_its_version(id):
    recorded, now = json.loads(golden.GOLDEN.read_text()).get(id), golden.snapshot(RubricRegistry().get(id))
    assert golden.unversioned_changes(recorded, now) == [], "Raise the rubric's version, and note the change in it."
    assert recorded == now, "Record the new version or the new cases: make generated"


def test_no_recorded_verdict_is_that_of_a_check_that_raised():
    assert "check_raised" not in golden.GOLDEN.read_text()


@pytest.mark.parametrize("change", [{"digest": "b"}, {"verdicts": {"one": "fail"}}, {"version": 1}])
def test_a_recorded_version_is_overwritten_only_as_a_draft(tmp_path, change):
    path = tmp_path / "golden.json"
    golden.rewrite(path, {"house": OLD}, draft=False)
    with pytest.raises(SystemExit, match="new version"):
        golden.rewrite(path, {"house": OLD | change}, draft=False)
    assert json.loads(path.read_text()) == {"house": OLD}
    golden.rewrite(path, {"house": OLD | change}, draft=True)
    assert json.loads(path.read_text()) == {"house": OLD | change}


@pytest.mark.parametrize("change", [{"version": 3, "digest": "b"}, {"verdicts": {"one": "pass", "two": "fail"}}])
def test_a_new_version_or_a_new_case_is_recorded(tmp_path, change):
    path = tmp_path / "golden.json"
    for snapshot in (OLD, OLD | change):
        golden.rewrite(path, {"house": snapshot}, draft=False)
    assert json.loads(path.read_text()) == {"house": OLD | change}
