"""The manual's code and commands run, its links lead somewhere, and it names all that is public."""

import re
import shlex
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import bpy
import pytest

import wfc_engine
from wfc_engine import cli

from .scenes import add_generator
from .test_headless import wfc as in_blender

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
TEXTS = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
MANUAL = "\n".join(TEXTS.values())


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.fixture
def users_files(tmp_path, monkeypatch):
    """The files that the manual supposes its reader to have."""
    monkeypatch.chdir(tmp_path)
    Path("tiles.json").write_text(blocks(TEXTS["formats.md"], "json")[0])
    columns = {"floor": {"wfc_top": "air|post"}, "post": {"wfc_top": "air|post", "wfc_bottom": "post"}}
    Path("made.json").write_text(str(columns | {"air": {"wfc_invisible": 1}}).replace("'", '"'))
    assert not cli.main(
        shlex.split("generate made.json --size 9 9 4 --border bottom=floor --border top=air --out columns.vox")
    )
    image = bpy.data.images.new("flowers", 6, 6)
    rows = ["gggggg", "..s...", "..s...", ".fff..", "......", "......"]
    colours = {"g": (0.4, 0.2, 0, 1), "s": (0, 1, 0, 1), "f": (1, 1, 0, 1), ".": (0.5, 0.7, 1, 1)}
    image.pixels = [channel for row in rows for letter in row for channel in colours[letter]]
    image.filepath_raw = str(tmp_path / "flowers.png")
    image.save()


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if blocks(text, "python")])
def test_the_code_runs(page, users_files):
    names = {}
    for block in blocks(TEXTS[page], "python"):
        exec(compile(block, page, "exec"), names)


@pytest.mark.parametrize("page", [name for name, text in TEXTS.items() if blocks(text, "sh")])
def test_the_commands_run(page, users_files):
    pytest.importorskip("PIL")
    for line in "".join(blocks(TEXTS[page], "sh")).replace("\\\n", " ").splitlines():
        program, *words = shlex.split(line, comments=True)
        if program == "wfc":
            assert cli.main(words) == 0, line
        elif program == "blender":
            assert " ".join(words[: words.index("--")]).endswith("--python-expr import bpy; bpy.ops.wfc.cli()")
            scene = next((Path(word).absolute() for word in words[:2] if word.endswith(".blend")), None)
            run = in_blender(*words[words.index("--") + 1 :], scene=scene)
            assert run.returncode == 0, run.stderr
        else:  # the project's own tasks, which take minutes, and which CI runs
            run = subprocess.run([sys.executable, *words[:1], "--help"], cwd=ROOT, capture_output=True, text=True)
            assert (program, run.returncode, all(word in run.stdout for word in words[1:2])) == ("python3", 0, True)
        assert all(Path(out).is_file() for flag, out in pairwise(words) if flag == "--out" and "{" not in out)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, _, heading in (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", TEXTS[page])):
        target = PAGES[page].parent / (file or page)
        assert target.exists(), file
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], file


def test_every_page_and_picture_is_used():
    assert [name for name in PAGES if f"(docs/{name})" not in TEXTS["README.md"]] == ["README.md"]
    assert [path.name for path in ROOT.glob("docs/images/*") if f"images/{path.name})" not in MANUAL] == []


def test_all_that_is_public_is_in_the_manual():
    def settings(struct):
        for field in (field for field in struct.properties if field.is_runtime and not field.is_hidden):
            yield field.identifier
            if (inner := getattr(field, "fixed_type", None)) and inner.base.identifier == "PropertyGroup":
                yield from settings(inner)

    operators = [getattr(bpy.ops.wfc, name) for name in dir(bpy.ops.wfc)]
    public = [each.idname_py()[4:] for each in operators if "INTERNAL" not in each.bl_options]
    code = " ".join(re.findall(r"```.*?```|`[^`\n]*`", MANUAL, re.DOTALL))
    words = set(re.findall(r"\w+", code))
    assert {*public, *settings(add_generator().wfc.bl_rna)} - words == set()
    assert set(wfc_engine.__all__) - set(re.findall(r"\w+", TEXTS["api.md"])) == set()
