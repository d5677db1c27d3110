"""The pages and JupyterLab itself, in headless Chromium with everything but loopback blocked."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote, urlsplit

import pandas as pd
import pytest

import lab
from lab import paths
from lab.display.graphs import tree_view
from lab.display.tree_page import tree_page
from lab.workbench.folders import write_report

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


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize("data", ["real", "sample"])
def test_the_first_screen_shows_every_paper_and_a_claim_opens_on_its_row(
    page, tmp_path, data, language
):
    runs = shutil.copytree(paths.REFERENCE / data, tmp_path / data)
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(write_report(runs, language).as_uri())
    expect(page.locator(".overview tr").last).to_be_in_viewport(ratio=1)
    page.locator(".overview .line a").nth(3).click()
    expect(page.locator("details[open] .marked")).to_be_in_viewport()


def test_a_long_title_does_not_widen_the_report(page, lab_command, write_notebook):
    write_notebook()
    run = lab.start("toy", {})
    run.table("scores", pd.DataFrame([{"score": 0.9, "low": 0.85, "high": 0.95}]), "Scores.")
    run.table("titles", pd.DataFrame({"title": ["长" * 300, "w" * 300]}), "Titles.")
    run.finish()
    page.goto(write_report(Path("results/notebook")).resolve().as_uri())
    page.get_by_text("Every other table").click()
    assert page.locator("table").last.bounding_box()["width"] < 1280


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
    search.fill("招生 第4999页 onerror")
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


def saved_gold(page, frame, folder):
    with page.expect_download() as download:
        frame.get_by_role("button", name="gold.csv").click()
    download.value.save_as(folder / "gold.csv")
    return folder / "gold.csv"


def test_items_are_filtered_shown_as_text_and_their_gold_corrected(page, tmp_path):
    titles = ["球队获胜", "主帅下课", MARKUP, "股市上涨", "银行降息", "😀球市火爆"]
    labels = ["sport", "sport", "sport", "=money", "=money", "=money"]
    news = pd.DataFrame({"id": ["a", "b", '-c,"', "d", "e", "f"], "title": titles, "label": labels})
    methods = {
        "sport": lambda train, test: ["sport"] * len(test),
        MARKUP: lambda train, test: ["sport" if "球" in t else "=money" for t in test["title"]],
    }
    lab.compare(methods, news).browse().save(tmp_path / "items.html")
    page.goto((tmp_path / "items.html").as_uri())
    expect(page.locator("#position")).to_have_text("1 / 3")
    page.select_option("#tag", "worse than the baseline")
    seen = {page.inner_text("#lines")}
    page.locator("#lines").click()
    page.keyboard.press("ArrowRight")
    assert seen | {page.inner_text("#lines")} == {"主帅下课", MARKUP}
    page.select_option("#group", "=money")
    expect(page.locator("#nothing")).to_be_visible()
    page.select_option("#tag", "any error")
    expect(page.locator("#lines")).to_have_text("😀球市火爆")
    page.get_by_label("label").fill("sport")
    expect(page.locator("#progress")).to_have_text("1 corrected, 0 confirmed. Not saved yet.")

    gold = saved_gold(page, page, tmp_path)
    assert ',"=' not in gold.read_text("utf-8")
    assert lab.compare(methods, news, gold=gold).table()["accuracy"].tolist() == [4 / 6, 4 / 6]


def test_a_page_without_gold_is_labelled_by_ticking_its_blocks(page, tmp_path):
    from lab.jobs import corpora

    (tmp_path / "pages").mkdir()
    for name in "ab":
        markup = f"<title>{name}</title><nav>首页</nav><p>第一段{name}。</p><p>第二段。</p><script>throw 1</script>"
        (tmp_path / "pages" / f"{name}.html").write_text(markup, "utf-8")
    lab.browse(tmp_path / "pages", gold="text").save(tmp_path / "items.html")
    page.goto((tmp_path / "items.html").as_uri())
    page.get_by_label("第二段。", exact=True).check()
    page.get_by_label("第一段a。", exact=True).check()
    gold = saved_gold(page, page, tmp_path)
    assert corpora.news(tmp_path / "pages", gold, {})["body"].dropna().tolist() == [
        "第一段a。\n第二段。"
    ]

    result = lab.compare({"all": lambda page: page.text}, tmp_path / "pages", gold=gold)
    result.browse().save(tmp_path / "items.html")
    page.reload()
    expect(page.locator("mark.wrong")).to_have_text(["首页"])
    expect(page.locator("mark.right")).to_have_text(["第一段a。", "第二段。"])
    page.select_option("#tag", "no gold yet")
    expect(page.locator("#id")).to_have_text("id: b.html")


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


@pytest.mark.parametrize("language", ["zh"])
def test_in_jupyterlab_a_correction_survives_scrolling_and_is_saved(jupyter, page, tmp_path):
    page.goto(jupyter.replace("/?", "/lab/tree/first_study.ipynb?"))
    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")
    assert (tmp_path / "class/first_study/sample/table.tex").exists()
    notebook = "jupyterapp.shell.currentWidget.content"
    to_view = f"{notebook}.scrollToItem({notebook}.widgets.findIndex(c => c.model.id == 'browse'), 'start')"
    page.evaluate(to_view)
    view = page.frame_locator("iframe[srcdoc*='lab-items']")
    view.get_by_label("label").fill("天气")
    page.evaluate(f"{notebook}.scrollToItem(0)")
    page.wait_for_timeout(1000)
    page.evaluate(to_view)
    expect(view.locator("#progress")).to_contain_text("已改正 1 条")
    assert '"天气","corrected"' in saved_gold(page, view, tmp_path).read_text("utf-8")


def test_the_trees_view_searches_by_section_and_opens_a_page(page, lab_command):
    trail = (
        '<div class=breadcrumb><a href="/index.html">首页</a> &gt; <a href="/{}.html">{}</a></div>'
    )
    pages = {
        "index.html": "<title>学院</title>"
        + "".join(f'<a href="/{s}.html">{s}</a>' for s in ("招生", "科研"))
    }
    for section in ("招生", "科研"):
        pages[f"{section}.html"] = f"<title>{section}</title>" + trail.format(section, section)
        for n in range(60):
            pages[f"{quote('文')}{len(pages)}#.html"] = (
                f"<title>第{n}号{section[::-1]}通知</title>" + trail.format(section, section)
            )
    Path("my site").mkdir()
    for name, html in pages.items():
        Path("my site", name).write_text(f"<meta charset=utf-8>{html}", encoding="utf-8")
    lab_command("tree", "my site", "-o", "out/tree.csv")

    page.goto(Path("out/tree.html").resolve().as_uri())
    page.get_by_role("searchbox").fill("通知")
    page.mouse.wheel(0, 2000)
    page.wait_for_function("scrollY > 1000")
    page.get_by_role("searchbox").fill("号")
    assert page.evaluate("scrollY") == 0
    page.get_by_role("searchbox").fill("招生 第7号")
    expect(page.locator(".found")).to_contain_text(["文9#.html"])
    with page.expect_popup() as opened:
        page.locator(".found").get_by_role("link").click()
    expect(opened.value).to_have_title("第7号生招通知")


@pytest.mark.parametrize("language", ["en"])
def test_slides_are_larger_than_the_notebook(jupyter, page):
    page.goto(jupyter)
    wait_for_kernel(page)
    heading = page.locator(".jp-MarkdownOutput h1").first
    height = heading.bounding_box()["height"]
    command(page, "deck:start")
    page.wait_for_function("document.body.dataset.jpDeckMode == 'presenting'")
    assert heading.bounding_box()["height"] > 1.4 * height
