"""Scripts reach the browser as they were written, from the server and in the playable file."""

import json
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from ui.playground.offline.page import linked
from ui.web.modules import MODULES, Modules

TEXT = '\n// not a comment\nimport { x } from "./nowhere.js";\n  </script><!-- indented'
SCRIPTS = {
    "lib/one.js": "const own = 1;\nexport const value = own;",
    "lib/two.js": "const own = 2;\nexport const value = own;",
    "lib/text.js": f"export const text = `{TEXT}`;",
    "found.js": """// import { gone } from "./gone.js";
        import { value as one } from "./lib/one.js";
        import {
          value as two,
        } from "./lib/two.js";
        import * as words from "./lib/text.js";
        export default { renamed: [one, two], text: words.text, shared: typeof own };""",
    "worker/main.js": 'import found from "../found.js";\nonmessage = () => postMessage(found);',
    "page.js": """import found from "./found.js";
        export default (worker) => {
          worker.onmessage = ({ data }) =>
            document.body.replaceChildren(JSON.stringify([found, data]));
          worker.postMessage(null);
        };""",
}
FOUND = {"renamed": [1, 2], "text": TEXT, "shared": "undefined"}


@pytest.fixture
def modules(tmp_path):
    for name, source in SCRIPTS.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, "utf-8")
    return Modules(tmp_path)


def test_a_file_keeps_renamed_imports_template_strings_and_scopes(
    browser, firefox_page, modules, tmp_path
):
    file = tmp_path / "page.html"
    script = linked(modules, "page.js", "worker/main.js")
    file.write_text(f'<body><script type="module">{script}</script>', "utf-8")
    with browser.new_page() as chromium_page:
        for page in (chromium_page, firefox_page):
            page.goto(file.as_uri())
            expect(page.locator("script")).to_have_count(0)
            assert json.loads(page.locator("body").text_content()) == [FOUND, FOUND]


def test_any_change_to_a_script_changes_the_address(modules, tmp_path):
    assert Modules(tmp_path).address == modules.address
    (tmp_path / "lib/one.js").write_text("export const value = 3;", "utf-8")
    assert Modules(tmp_path).address != modules.address


def test_the_server_gives_each_script_unchanged_and_nothing_else(server):
    for name in MODULES.sources:
        with urllib.request.urlopen(f"{server}/{MODULES.address}{name}") as response:
            assert response.read().decode() == (harness.ROOT / "ui" / name).read_text("utf-8")
            assert response.headers.get_content_type() == "text/javascript"
            assert "immutable" in response.headers["Cache-Control"]
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server}/{MODULES.address}web/modules.py")


def test_a_rerun_while_the_script_loads_leaves_the_picture_following_its_size(browser, server):
    with browser.new_context(viewport=harness.PROJECTOR) as context:
        page, held = context.new_page(), []
        page.route("**/descent/view/picture.js", lambda route: held.append(route))
        page.goto(harness.address(server, "gradient-descent"))
        harness.settle(page)
        page.get_by_text("1.01 ×", exact=True).click()
        expect(page.get_by_text("Diverged")).to_be_visible()
        harness.settle(page)
        held[0].continue_()
        canvas = page.get_by_test_id("descent").locator("canvas").first
        expect(canvas).to_have_attribute("width", str(canvas.evaluate("(c) => c.clientWidth")))
        page.set_viewport_size({"width": 1100, "height": 768})
        page.wait_for_function("(c) => c.width === c.clientWidth", arg=canvas.element_handle())


@pytest.mark.long
def test_scripts_load_under_a_base_url_path(visit):
    port = harness.free_port()
    command = [sys.executable, "-m", "ui.launcher", "--server.headless=true"]
    flags = [f"--server.port={port}", "--server.baseUrlPath=lab/one"]
    with harness.serving([*command, *flags], port, base="/lab/one") as server:
        page = visit(url=f"{server.url}/neurons")
        expect(page.get_by_test_id("neuron")).to_be_visible()
        harness.go_to(page, "Playground")
        expect(page.get_by_test_id("player")).to_have_attribute("data-epoch", "0")
        harness.go_to(page, "Descent")
        expect(page.get_by_test_id("descent")).to_be_visible()
