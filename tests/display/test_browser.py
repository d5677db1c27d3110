"""The pages and JupyterLab itself, in headless Chromium with everything but loopback blocked."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd
import pytest

from lab.display.graphs import tree_view
from lab.display.tree_page import tree_page

pytestmark = pytest.mark.slow

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect
MARKUP = '</script><img src="http://x.example/a" onerror="throw 1"> href $x$'
INKED = """() => { const c = document.querySelector("canvas");
    return c && c.width && c.getContext("2d").getImageData(0, 0, c.width, c.height).data.filter(v => v).length > 5000 }"""


@pytest.fixture
def page():
    """Fails the test if the page throws, or asks for anything that it cannot have offline."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("needs Chromium on the PATH")
    problems = []

    def only_loopback(route):
        url = urlsplit(route.request.url)
        if url.scheme == "file" or url.hostname == "127.0.0.1":
            route.continue_()
        else:
            problems.append(route.request.url)
            route.abort()

    with sync_api.sync_playwright() as playwright:
        no_names = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        browser = playwright.chromium.launch(
            executable_path=chromium, args=[no_names, "--disable-quic"]
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.set_default_timeout(120_000)
        page.route("**/*", only_loopback)
        page.on(
            "pageerror", lambda error: page.url.startswith("file") and problems.append(str(error))
        )
        page.on(
            "requestfailed",
            lambda request: page.url.startswith("file") and problems.append(request.url),
        )
        yield page
        browser.close()
    assert problems == []


def assert_graph_drawn(page):
    element = page.locator("iframe[sandbox]").first
    element.scroll_into_view_if_needed()
    element.element_handle().content_frame().wait_for_function(INKED)


def test_the_report_and_its_notebooks_draw_offline(page, lab_command):
    assert (
        lab_command(
            "run", "site_hierarchy", "link_analysis", "--data", "sample", "--jobs", 2
        ).exit_code
        == 0
    )
    page.goto(Path("results/latest/report.html").resolve().as_uri())
    expect(page.locator(".verdict").first).to_be_in_viewport()
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert_graph_drawn(page)
    page.goto(page.get_by_text("Read the executed notebook").last.evaluate("link => link.href"))
    expect(page.locator("math[display=block]").first).to_be_visible()
    assert_graph_drawn(page)
    page.get_by_role("link", name="Back to the report").click()
    expect(page.locator("h2#link_analysis")).to_be_in_viewport()


def test_a_graph_leaves_the_wheel_to_its_page_and_can_be_reset(page, tmp_path):
    frame = tree_view(big_tree(9))._repr_html_()
    (tmp_path / "page.html").write_text(f'{frame}<p style="height:300vh">', encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri())
    assert_graph_drawn(page)
    graph, state = page.frames[1], "[network.getScale(), network.getPosition('p1')]"
    expect(graph.locator("footer")).to_contain_text("A number counts the pages below")
    first = graph.evaluate(state)
    page.mouse.move(300, 200)
    page.mouse.wheel(0, 50)
    page.wait_for_function("scrollY > 0")
    assert graph.evaluate(state) == first
    page.keyboard.down("Control")
    page.mouse.wheel(0, 50)
    page.keyboard.up("Control")
    graph.wait_for_function(f"network.getScale() < {first[0]}")
    graph.evaluate("network.moveNode('p1', 999, 999)")
    graph.get_by_role("button", name="Reset").click()
    assert graph.evaluate(state) == first


def big_tree(count):
    parents = [None, *(f"p{(number - 1) // 70}" for number in range(1, count))]
    labels = [MARKUP, *(f"第{number}页" for number in range(1, count))]
    return pd.DataFrame(
        {"id": [f"p{number}" for number in range(count)], "parent": parents, "label": labels}
    )


def test_a_tree_of_5000_pages_draws_only_what_is_open_and_can_be_searched(page, tmp_path):
    (tmp_path / "tree.html").write_text(tree_page(big_tree(5000)), encoding="utf-8")
    page.goto((tmp_path / "tree.html").as_uri())
    expect(page.locator(".label")).to_have_count(71)
    expect(page.locator(".label").first).to_have_text(MARKUP)
    page.get_by_role("searchbox").fill("第4321页")
    expect(page.locator(".label")).to_have_text([MARKUP, "第61页", "第4321页"])


def test_search_finds_titles_in_any_form_and_reaches_every_match(page, tmp_path):
    tree = big_tree(5000).assign(title="公告", between=[()] * 4999 + [("無頁欄目",)])
    tree.loc[[77, 4999], "title"] = ["２０２４年研究生招生簡章 ＭＢＡ", f"招生 {MARKUP}"]
    (tmp_path / "tree.html").write_text(tree_page(tree), encoding="utf-8")
    page.goto((tmp_path / "tree.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("5,000 pages")
    search, found = page.get_by_role("searchbox"), page.locator(".found .label")
    for query in ("简章 2024", "mba\u3000簡章", "招生 第７７頁"):
        search.fill(query)
        expect(found).to_have_text(["第77页"])
    search.fill("招生 onerror")
    expect(page.locator(".label").nth(-2)).to_have_text("無頁欄目")
    expect(page.locator(".found")).to_contain_text(MARKUP)
    search.fill("公告")
    page.get_by_role("button", name="Show all 4,998").click()
    expect(found).to_have_count(4998)


def test_markup_in_a_graphs_labels_and_tooltips_is_only_text(page, tmp_path):
    tree = big_tree(9).replace({"id": {"p0": MARKUP}, "parent": {"p0": MARKUP}})
    (tmp_path / "graph.html").write_text(tree_view(tree).page, encoding="utf-8")
    page.goto((tmp_path / "graph.html").as_uri())
    page.wait_for_function(INKED)
    place = page.evaluate("id => network.canvasToDOM(network.getPosition(id))", MARKUP)
    page.mouse.move(place["x"], place["y"], steps=3)
    expect(page.locator(".vis-tooltip")).to_have_text(MARKUP)


@pytest.fixture
def jupyter(lab_command, tmp_path, language):
    lab_command("init", "class", "--language", language)
    private = {name: str(tmp_path / name) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR")}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--LabApp.expose_app_in_browser=True",
    ]
    command = [sys.executable, "-m", "lab", "open", "class", *options]
    server = subprocess.Popen(command, env=os.environ | private, stderr=subprocess.DEVNULL)
    while not list(tmp_path.glob("*/jpserver-*-open.html")):
        assert server.poll() is None
        time.sleep(0.2)
    found = json.loads(next(tmp_path.glob("*/jpserver-*.json")).read_bytes())
    yield f"http://127.0.0.1:{found['port']}/?token={found['token']}"
    server.terminate()
    server.wait(60)


def wait_for_kernel(page):
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'"
    )


def command(page, name):
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


@pytest.mark.parametrize(
    ("language", "menu", "item", "still"),
    [("en", "Run", "Run All Cells", "still picture"), ("zh", "运行", "运行所有单元格", "静态图")],
    ids=["en", "zh"],
)
def test_in_jupyterlab_a_demonstration_survives_a_reload_and_a_reopening(
    jupyter, page, menu, item, still
):
    page.set_viewport_size(
        {"width": 1280, "height": 6000}
    )  # JupyterLab draws only the cells in view
    page.goto(jupyter)
    wait_for_kernel(page)
    expect(page.locator(".jp-MarkdownOutput").first).to_contain_text(f"{menu} → {item}")
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()
    picture, box = page.locator(".lab-demo:visible"), page.locator(".widget-textarea textarea")
    expect(page.locator(".lab-live")).to_contain_text("王志强", timeout=120_000)
    expect(
        page.locator("[data-mime-type='application/vnd.jupyter.stderr']:has-text('Traceback')")
    ).to_have_count(0)
    expect(page.locator(".jp-Notification-Toast-default")).to_have_count(0)
    assert_graph_drawn(page)
    box.fill("李建国，女，副教授。")
    expect(picture).to_contain_text("副教授", timeout=30_000)

    command(page, "docmanager:save")
    page.reload()
    box.fill("赵小兰，女，讲师。")
    expect(page.locator(".lab-live")).to_contain_text("讲师", timeout=30_000)
    expect(picture).to_have_count(1)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(box).to_be_hidden(timeout=30_000)
    expect(picture).to_contain_text(still)

    command(page, "docmanager:save")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.reload()
    wait_for_kernel(page)
    error = page.get_by_text("model not found")
    error.wait_for(state="attached")
    expect(error).to_be_hidden()
    expect(picture).to_contain_text(still)
