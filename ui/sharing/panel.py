"""The "Save and share" menu. Each file is made only when its button is clicked."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from engine.errors import InputError
from engine.files.export import frames
from engine.files.export.saved import save
from engine.files.export.script import numpy_script
from engine.training.run import Run

from ..core import (
    current_run,
    downloads,
    own_data,
    routes,
    state,
    test_looks,
    text,
    trained,
    widgets,
)
from ..core.controls import query
from ..core.text import plain, t
from ..core.uploads import uploader
from . import files, link


def render(open_data_tab: Callable[[str], None]) -> None:
    with st.container(width=440, gap="xsmall"):
        _link()
        st.markdown(f"**{t('sharing.save')}**")
        # The recording, not a copy of it: the click may come some epochs later.
        recording, mine = current_run.recording(), own_data.in_use()
        if mine is None and state.experiment().data.name == "own":
            raise InputError("no_source", "only data that was read from a table can be saved")
        _download(
            "save_file",
            f"{state.experiment().data.name}.thetalab.json",
            lambda: save(recording.run_at_playhead(), mine, recording.experiment.training.epochs),
        )
        uploader("open_file", files.open_saved_file)
        st.markdown(f"**{t('sharing.export')}**")
        if run := trained.model("export_train"):
            _exports(run)
        with st.container(horizontal=True, gap="xsmall"):
            for tab in ("predict", "formula"):
                if widgets.button(f"go_{tab}", partial(open_data_tab, tab), type="tertiary"):
                    st.switch_page(routes.file("data"))


def _link() -> None:
    token, carries = link.current()
    st.markdown(f"**{t('sharing.link')}**")
    parameters = urlencode({"lang": text.language(), **query(), "s": token}, safe=",")
    st.code(f"{st.context.url or ''}?{parameters}", language=None)
    mine = own_data.in_use()
    st.caption(t(f"sharing.carries.{carries}", name=plain(mine.source.name) if mine else ""))
    if mine and carries == "fingerprint" and mine.source.origin != "file":
        content = mine.source.content
        _download("export_source", mine.source.name, lambda: content)


def _exports(run: Run) -> None:
    mine, with_test = own_data.in_use(), test_looks.looks().saw_all
    lines = mine.encoded.lines if mine else None
    with st.container(horizontal=True, gap="xsmall"):
        _download("export_script", "thetalab_model.py", lambda: numpy_script(run).encode())
        for name, make in (
            ("weights", partial(frames.weights_frame, run)),
            ("history", partial(frames.history_frame, run)),
            ("predictions", partial(frames.predictions_frame, run, with_test, lines)),
        ):
            downloads.csv_button(make, f"thetalab_{name}", t(f"sharing.{name}"))
    if len(run.split.test) and not with_test:
        st.caption(t("sharing.test_stays_hidden"))


def _download(key: str, file_name: str, make: Callable[[], bytes]) -> None:
    st.download_button(
        t(f"control.{key}.label"),
        make,
        file_name=file_name,
        key=key,
        help=t(f"control.{key}.help"),
        icon=":material/download:",
        on_click="ignore",
    )
