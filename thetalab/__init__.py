"""The project under its installed name: `from thetalab import engine`.

A checkout and Streamlit call the same packages `engine` and `ui`. Loaded under both names, there
would be two `Experiment` classes, so the name that is asked for second gets the first one's module.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

_HERE = Path(__file__).resolve().parent
ROOT = _HERE if (_HERE / "engine").is_dir() else _HERE.parent  # a wheel, or else a checkout
__path__ = list(dict.fromkeys([str(_HERE), str(ROOT)]))


def _is_ours(spec: ModuleSpec | None, package: str) -> bool:
    """A user may have an `engine` of their own."""
    return bool(spec and spec.origin and ROOT / package in Path(spec.origin).resolve().parents)


class _SecondName(Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        plain = name.removeprefix("thetalab.")
        package = plain.partition(".")[0]
        prefix = "thetalab." if name == plain else ""  # of the other name
        first = getattr(sys.modules.get(prefix + package), "__spec__", None)
        if package not in ("engine", "ui") or not first or first.name != prefix + package:
            return None
        if _is_ours(first, package) and _is_ours(PathFinder.find_spec(name, path), package):
            return ModuleSpec(name, self, origin=prefix + plain)
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = import_module(str(spec.origin))
        spec.loader_state = module.__spec__
        return module

    def exec_module(self, module: ModuleType) -> None:
        """Python has just overwritten the module's own spec with ours."""
        module.__spec__ = module.__spec__ and module.__spec__.loader_state


sys.meta_path.insert(0, _SecondName())
