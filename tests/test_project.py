"""Rules that hold across the whole project."""

import ast
import re
import tomllib
from collections import Counter
from string import Formatter

import pytest

import engine
from benchmarks.harness import ROOT
from ui.core import text


def nodes(folder, kind):
    for file in sorted((ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, kind):
                yield file.relative_to(ROOT), node


def imports(folder):
    for file, node in nodes(folder, ast.Import | ast.ImportFrom):
        base = []
        if isinstance(node, ast.ImportFrom):
            base = [*(file.parts[: -node.level] if node.level else ()), node.module]
        for alias in node.names:
            yield file, ".".join(filter(None, [*base, alias.name])) + "."


def literal_first_arguments(folder, function):
    return {
        call.args[0].value
        for _, call in nodes(folder, ast.Call)
        if getattr(call.func, "id", getattr(call.func, "attr", None)) == function
        and call.args
        and isinstance(call.args[0], ast.Constant)
    }


ABOVE_TRAINING = ["engine.diagnostics", "engine.inspection", "engine.files"]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("ui", ["pages"]),
        ("engine", ["ui", "pages", "streamlit", "plotly"]),
        ("engine/training", ABOVE_TRAINING),
        ("engine/model", [*ABOVE_TRAINING, "engine.training", "engine.data"]),
        ("engine/data", [*ABOVE_TRAINING, "engine.training"]),
    ],
)
def test_imports_run_one_way(folder, forbidden):
    prefixes = tuple(f"{name}." for name in forbidden)
    assert [found for found in imports(folder) if found[1].startswith(prefixes)] == []


def test_the_public_names_are_all_there():
    promised = """Experiment Dataset train Network cost_and_gradient check_gradient learning_curve
        validation_curve diagnose bias_variance read_table"""
    assert set(engine.__all__) == set(promised.split())


def test_both_catalogues_have_the_same_keys_and_placeholders():
    def placeholders(language):
        return {
            key: {name for _, name, _, _ in Formatter().parse(sentence) if name}
            for key, sentence in text.catalogue(language).items()
        }

    assert placeholders("en") == placeholders("zh")


@pytest.mark.parametrize("language", text.LANGUAGES)
def test_no_key_is_defined_twice(language):
    files = (text.LOCALES / language).glob("*.toml")
    keys = Counter(
        key for f in files for key, _ in text.flatten(tomllib.loads(f.read_text("utf-8")))
    )
    assert [key for key, count in keys.items() if count > 1] == []


def test_every_key_and_error_code_in_the_source_is_worded():
    used = literal_first_arguments("ui", "t") | literal_first_arguments("pages", "t")
    for folder in ("engine", "ui"):
        used |= {f"error.{code}" for code in literal_first_arguments(folder, "InputError")}
        limits = literal_first_arguments(folder, "require_at_most")
        used |= {f"error.too_many_{what}" for what in limits}
    for file in (ROOT / "ui/playground").rglob("*.*"):
        if file.suffix in (".js", ".html"):
            words = re.findall(
                r'(?:\bwords\.|data-(?:text|label)=")([a-z_]+)\b', file.read_text("utf-8")
            )
            used |= {f"player.{word}" for word in words if word not in text.section("part")}
    assert used - set(text.catalogue("en")) == set()


def test_every_control_has_an_explanation():
    keys = text.catalogue("en")
    labels = [key for key in keys if re.fullmatch(r"control\.\w+\.label", key)]
    assert [key for key in labels if key.removesuffix("label") + "help" not in keys] == []
