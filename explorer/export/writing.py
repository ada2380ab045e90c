"""Writing a run to a file of the kind that its name asks for. Qt is loaded only for pictures."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.core.errors import InputError
from explorer.description.names import names_of
from explorer.export.formats import Look, size_for
from explorer.export.missing_letters import write_and_check_letters
from explorer.io.atomic import atomic_file, check_not_a_source, write_atomically
from explorer.io.labeled_rows import write_columns, write_labeled_rows
from explorer.labs.base.scene import Scene
from explorer.labs.base.titles import LAB_TITLES
from explorer.labs.registry import lab_named
from explorer.model.annotations import Annotations

if TYPE_CHECKING:
    from explorer.teaching.staging import Lesson


class NoClustersYet(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"No point has a cluster yet at this step, so {path.name} was not written.")


def export(path: Path, lab: str, scene: Scene[Any, Any], look: Look, *, decimal_comma: bool = False) -> str:
    """Write the kind of file that the suffix names, and return a note about it if one is due.

    The scene's `later` must answer at once.
    """
    if size := size_for(path.suffix, look):
        from explorer.export.run_pictures import RunPictures

        return write_and_check_letters(path, RunPictures(lab, scene, look, size).content(path.suffix.lower()))
    if path.suffix.lower() == ".py":
        from explorer.export.python.script import python_script

        write_atomically(path, python_script(lab, scene, look.annotations.names).encode())
        return ""
    labels = lab_named(lab).labels(scene)
    if labels is None:
        raise InputError(f"The {LAB_TITLES[lab]} lab has no clusters here to write to {path.name}.")
    unassigned = bool((labels < 0).all())
    if unassigned and not scene.at_end:
        raise NoClustersYet(path)
    names = names_of(look.annotations.names, scene.data, labels)
    with atomic_file(path) as file:
        write_labeled_rows(file, scene.data, labels, lab_named(lab).shares(scene), names, decimal_comma=decimal_comma)
    return f"No point is in a cluster, so the cluster column of {path.name} is empty." if unassigned else ""


def export_named(name: str, path: Path, lab: str, scene: Scene[Any, Any], look: Look) -> str:
    """As `export`, for a key of NAMED_FORMATS. The path of "frames" is a new or empty folder."""
    if name == "redrawn":
        from explorer.export.redrawn_picture import write_redrawn

        write_redrawn(path, lab, scene)
        return ""
    from explorer.export.picture import pdf_of
    from explorer.export.run_pictures import MOST_PAGES, RunPictures
    from explorer.export.web.page import player_page
    from explorer.export.web.recording import record_run
    from explorer.io.folders import check_new_or_empty, write_together

    size = size_for(name, look)
    assert size, "these formats hold pictures"
    run = RunPictures(lab, scene, look, size)
    if name == "web":
        write_atomically(path, player_page(record_run(run), look.theme))
        return ""
    steps, skipping = run.steps(MOST_PAGES)
    pictures = run.sequence(steps, skipping, numbered=look.caption)
    if name == "slides":
        return f"{skipping} {write_and_check_letters(path, pdf_of(pictures))}".strip()
    check_new_or_empty(path)
    write_together(path, ((f"frame-{number:03}.png", picture.png()) for number, picture in enumerate(pictures)))
    return skipping


def write_lesson_page(path: Path, lesson: "Lesson", theme: str) -> None:
    from explorer.export.web.page import player_page
    from explorer.export.web.recording import record_lesson

    check_not_a_source(path, filter(None, [lesson.script.path]))
    write_atomically(path, player_page(record_lesson(lesson), theme))


def write_report(
    path: Path,
    lab: str,
    scene: Scene[Any, Any],
    annotations: Annotations,
    against: str | None,
    *,
    decimal_comma: bool = False,
) -> str:
    """The suffix is one of REPORT_FORMATS. Returns a note if one is due. See `report_of`."""
    from explorer.description.lab_clustering import LabClustering
    from explorer.description.plain_data import MOST_DESCRIBED, profile_columns
    from explorer.description.report import report_of, scene_to_report

    if path.suffix.lower() != ".csv":
        from explorer.export.papers import write_paper
        from explorer.teaching.paper import Paper, Section

        report = report_of(lab, scene, annotations, against)
        return write_paper(path, Paper(report.title, "", [Section(*section) for section in report.sections]))
    clustering = LabClustering(lab_named(lab), scene_to_report(lab, scene), MOST_DESCRIBED)
    columns = profile_columns(clustering, names_of(annotations.names, scene.data, clustering.labels))
    with atomic_file(path) as file:
        write_columns(file, columns, decimal_comma=decimal_comma)
    return ""
