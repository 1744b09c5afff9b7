import json
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from mlcore.course.scenes import SCENES
from mlcore.lab.experiment import KINDS
from mlcore.lab.links import from_query

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["api.md", "architecture.md", "formulas.md"])
def test_the_examples_run(name, tmp_path):
    examples = re.findall(r"```python\n(.*?)```", read(name), re.DOTALL)
    assert len(examples) > 1
    script = "\n".join([f"import sys; sys.path.insert(0, {str(ROOT)!r})", *examples])
    subprocess.run([sys.executable, "-W", "error", "-c", script], cwd=tmp_path, check=True)


def test_the_lab_notebook_runs_and_says_what_it_promises(capsys):
    scope = {}
    for cell in json.loads(read("lab.ipynb"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), scope)
    mistake, limit = capsys.readouterr().out.splitlines()
    assert re.search(r"\bx\b", mistake) and not re.search(r"\by\b", mistake)
    assert limit == f"limit = {2 / (11 + 101**0.5):.4f}"  # the Hessian is [[12, −10], [−10, 10]]


@pytest.mark.parametrize("name", ["teaching.md", "enseigner.md"])
def test_the_lesson_plan_links_to_every_scene_in_order(name):
    scenes = []
    for link in map(urlsplit, re.findall(r"\((http://localhost[^)]*)\)", read(name))):
        outcome = from_query(dict(parse_qsl(link.query)), "en")
        assert not outcome.refused
        if scene := outcome.experiment.scene:
            assert link.path == f"/{SCENES[scene].page}"
            scenes.append(scene)
    assert scenes == list(SCENES)


def test_every_key_of_a_link_is_documented():
    assert KINDS.keys() <= set(re.findall(r"`(\w+)`", read("links.md")))


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
