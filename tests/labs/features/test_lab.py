"""The Features lab without a window: its options, its refusals and its frames on awkward tables."""

import json
from dataclasses import replace

import numpy as np
import pytest

from explorer.core.errors import InputError
from explorer.labs.edits import apply
from explorer.labs.features import LAB
from explorer.labs.features.settings import LEARNERS
from explorer.model.dataset import Dataset
from explorer.model.document import Edit
from explorer.model.frame import Plot, Split
from explorer.model.geometry import Window
from explorer.model.marks import Adaptive
from explorer.model.table import Column, Table
from tests.documents import document_of, scene_of


def dataset(y, **features):
    def column(name, values):
        if any(isinstance(value, str) for value in values):
            return Column.of_words(name, values)
        return Column(name, "number", np.array(values, dtype=float))

    return Dataset.of(Table(tuple(column(*item) for item in (features | {"y": y}).items()))).choose(truth="y")


def noise(rows, width, seed=0):
    rng = np.random.default_rng(seed)
    return dataset(np.arange(rows) % 2, **{f"f{index}": rng.normal(size=rows) for index in range(width)})


def test_penguins_use_categories_and_keep_rows_with_gaps(answer):
    found = answer("run", "features", "example:penguins")
    assert (found["n"], found["skipped"], found["target"], found["estimated"]) == (344, 0, "species", True)
    assert {"island", "sex"} < set(found["columns"]) == set(found["scores"])
    assert found["accuracy"] > 0.97
    assert found["unseen_accuracy"] > 0.94


def test_rows_without_a_class_are_skipped_and_columns_may_be_categories(answer):
    found = answer("run", "features", "example:penguins", "--target", "sex", "--columns", "species,body_mass_g")
    assert (found["n"], found["skipped"], found["columns"]) == (333, 11, ["species", "body_mass_g"])


@pytest.mark.parametrize("learner", [name for name in LEARNERS if name != "perceptron"])
def test_every_learner_tells_the_wines_apart(answer, learner):
    found = answer("run", "features", "example:wine", "--learner", learner, "--keep", 3)
    assert (len(found["selected"]), found["evaluations"]) == (3, 13 + 12 + 11)
    assert found["accuracy"] > 0.9


@pytest.mark.parametrize("options", [{"learner": "linear"}, {"learner": "bayes"}, {"search": "filter", "keep": 5}])
def test_on_pure_noise_only_the_unseen_score_stays_at_chance(options):
    reports = [LAB.report(scene_of(noise(80, 40, seed), "features", **options)) for seed in range(6)]
    own, unseen = (np.mean([report[key] for report in reports]) for key in ("accuracy", "unseen_accuracy"))
    assert own > unseen + 0.05
    assert unseen == pytest.approx(0.5, abs=0.12)


def test_the_search_never_reads_the_rows_set_aside():
    data = noise(120, 5)
    scene = scene_of(data, "features")
    aside = scene.record.task.aside.rows
    spoiled = data.edited(data.table.with_cells(aside, {f"f{index}": 1e3 + aside for index in range(5)}))
    first, second = LAB.report(scene), LAB.report(scene_of(spoiled, "features"))
    assert (first["selected"], first["accuracy"]) == (second["selected"], second["accuracy"])


def test_the_table_can_be_called_a_sample_or_a_population(answer):
    assert answer("run", "features", "example:monk1", "--table", "sample")["estimated"]
    assert answer("run", "features", "example:iris", "--table", "population")["estimated"]


def test_standardizing_evens_out_the_variances(answer):
    found = answer("run", "features", "example:iris", "--search", "filter", "--score", "variance", "--standardize")
    assert set(found["scores"].values()) == {1}


def test_the_comparison_counts_learner_calls():
    facts = LAB.facts(scene_of("example:iris", "features", activity="compare", keep=2))
    assert (facts["filter_calls"], facts["wrapper_evaluations"], facts["wrapper_calls"]) == (0, 7, 35)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["example:faithful"], "no target"),
        (["example:and", "--target", "constant"], "only one class"),
        (["example:wine", "--target", "alcohol"], "does not hold classes"),
        (["example:wine", "--target", "color"], 'no column "color"'),
        (["example:wine", "--columns", "hue,cultivar"], "is the target"),
        (["example:wine", "--columns", "hue,hue"], "different column names"),
        (["example:xor", "--keep", 4], "Cannot keep 4 of 3"),
        (["example:xor", "--search", "filter", "--keep", 4], "Cannot keep 4 of 3"),
    ],
)
def test_a_refusal_names_the_cause(refusal, arguments, cause):
    assert cause in refusal("run", "features", *arguments)


@pytest.mark.parametrize(
    ("shape", "settings", "limit"),
    [
        ((20, 17), {"search": "exhaustive", "learner": "bayes"}, "16 features"),
        ((20, 17), {"activity": "relevance"}, "16 features"),
        ((20, 201), {"search": "filter"}, "200 features"),
        ((100_001, 1), {"search": "filter"}, "100,000"),
    ],
)
def test_past_a_limit_the_cure_works(shape, settings, limit):
    document = document_of(noise(*shape), "features", **settings)
    with pytest.raises(InputError, match=limit) as refused:
        next(LAB.traces(document))
    cure = refused.value.cure
    assert next(LAB.traces(apply(document, Edit("Cure", cure.settings, sample=cure.sample)))).length


AWKWARD = {
    "two rows": dataset([0, 1], a=[0.5, 1.5]),
    "all alike": dataset([0, 1] * 25, a=[3] * 50, b=[0] * 50),
    "only words": dataset(list("xyxyxz"), a=list("ppqqrr"), b=["u", None, "v", "u", "v", "u"]),
    "an empty column": dataset([0, 1, 0, 1, np.nan], a=[np.nan] * 5, b=[1, 2, np.nan, 4.5, 5]),
    "a class of one": dataset([0] * 49 + [1], a=np.arange(50) + 1.7e9, b=np.arange(50) % 17 * 1e-60),
    "many features": noise(14, 36),
}
ACTIVITIES = [
    *(
        {"search": search, "learner": learner}
        for search, learner in zip(["forward", "backward"] * 3, LEARNERS, strict=True)
    ),
    {"search": "annealing", "learner": "bayes"},
    {"search": "exhaustive"},
    {"search": "filter", "score": "mrmr"},
    {"search": "filter", "score": "variance"},
    *({"activity": activity, "learner": "naive-bayes"} for activity in ("compare", "relevance", "curse")),
]


def plots(figure):
    if isinstance(figure, Split):
        return [plot for part in figure.parts for plot in plots(part)]
    return [figure] if isinstance(figure, Plot) else []


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("settings", ACTIVITIES, ids=lambda settings: "-".join(settings.values()))
def test_awkward_tables_give_sound_frames(name, settings):
    data = AWKWARD[name]
    if name == "many features" and {"exhaustive", "relevance", "backward"} & set(settings.values()):
        settings = settings | {"columns": data.table.names()[:9]}
    scene = scene_of(data, "features", **settings)
    assert json.dumps(LAB.report(scene), allow_nan=False)
    for step in {0, 1, 2, scene.step - 1, scene.step} & set(range(scene.trace.length)):
        frame = LAB.frame(replace(scene, step=step, selection=(0,) * bool(len(data))))
        assert 0 < len(frame.caption) <= 210
        assert "nan" not in frame.caption
        for plot in plots(frame.stage) + plots(frame.chart):
            assert plot.bounds.width > 0 < plot.bounds.height
            for mark in plot.marks:
                for part in mark.build(Window(plot.bounds, 300, 200)) if isinstance(mark, Adaptive) else [mark]:
                    assert all(np.isfinite(v).all() for v in vars(part).values() if isinstance(v, np.ndarray))
