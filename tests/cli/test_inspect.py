import pytest

from explorer.cli.main import main


@pytest.fixture
def survey(tmp_path):
    path = tmp_path / "survey.csv"
    path.write_text("id;gain;shift;group;big\n1;1,5;10;1;1e308\n2;2,5;NA;2;1e308\n3;5;20;1;1e308\nTotal;9;30;;\n")
    return path


def test_json(answer, survey):
    facts = answer("inspect", survey)
    assert (facts["rows"], facts["x"], facts["y"], facts["skipped"]) == (3, "gain", "shift", 1)
    assert (facts["separator"], facts["decimal"], facts["header"]) == ("semicolon", "comma", True)
    assert facts["columns"]["id"] == {"kind": "id", "missing": 0}
    assert facts["columns"]["shift"] == {"kind": "number", "missing": 1, "min": 10, "max": 20, "mean": 15}
    assert facts["columns"]["big"]["mean"] == pytest.approx(1e308)


def test_summary_for_people(survey, capsys):
    assert main(["inspect", str(survey)]) == 0
    printed = capsys.readouterr().out
    for said in ("semicolons, a decimal comma and a header", "line 5: a summary row", "gain and shift, which skips 1"):
        assert said in printed


def test_overrules_reach_inspect_and_run(answer, survey):
    overrules = ("--separator", ";", "--decimal", "comma", "--header", "--kind", "gain=category")
    assert answer("inspect", survey, *overrules)["x"] == "shift"
    assert answer("run", "kmeans", survey, "--k", "1", *overrules)["columns"] == ["shift", "group"]


def test_refusals(refusal, survey):
    assert "COLUMN=number" in refusal("inspect", survey, "--kind", "gain")
    assert '"gian"' in refusal("inspect", survey, "--kind", "gian=id")
    assert '"big" is too large' in refusal("run", "kmeans", survey, "--columns", "gain,big")


def test_the_encoding_is_told_and_can_be_named(answer, tmp_path):
    (path := tmp_path / "a.csv").write_bytes("Город,Высота\nМосква,156\n".encode("cp1251"))
    assert answer("inspect", path)["encoding"] == "cp1251"
    assert answer("inspect", path, "--encoding", "windows-1252")["names"][0] == "Ãîðîä"


def test_the_known_classes_are_clustered_only_by_name(answer, tmp_path):
    (path := tmp_path / "a.csv").write_text("kind,a,b\n8,0.5,9.7\n1,0.6,0.3\n15,7.5,0.6\n")
    run = ("run", "kmeans", path, "--k", "2", "--truth", "kind")
    assert answer(*run)["columns"] == ["a", "b"]
    assert answer(*run, "--columns", "kind,a")["columns"] == ["kind", "a"]
