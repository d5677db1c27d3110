"""Take the README's pictures, with the `chromium` on the PATH. Run by `make docs`.

They show the reference's verdicts and a page of the sample, so they quote none of the real data.
"""

import shutil
from pathlib import Path

from playwright.sync_api import Page, ViewportSize, sync_playwright

import lab
from lab import paths
from lab.data.runs import read_runs
from lab.display.report.page import html_report
from lab.language import speaking
from lab.workbench.chapters import chapters_and_failures

DOCS = paths.ROOT / "docs"
WIDTH = 1280  # pixels
MARGIN = 12
VIEW_SIZE: ViewportSize = {"width": 1000, "height": 520}


def picture_report(tab: Page, language: str, path: Path) -> None:
    with speaking(language):
        tab.set_content(html_report(*chapters_and_failures(read_runs(paths.REFERENCE / "real"))))
    bottom = tab.evaluate("document.querySelector('header').getBoundingClientRect().bottom")
    tab.screenshot(path=path, clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + MARGIN})


def picture_errors(tab: Page, language: str, path: Path) -> None:
    bodies = lab.benchmark("title_classification", part="bodies", sample=True)
    result = lab.compare({"paper": bodies.baseline}, bodies.task)
    view = path.with_suffix(".html")
    with speaking(language):
        result.browse().save(view)
    tab.goto(view.as_uri())
    tab.locator("select:visible").last.select_option("kept clutter")
    tab.screenshot(path=path)
    view.unlink()


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        screen = browser.new_page(viewport={"width": WIDTH, "height": 800})
        window = browser.new_page(viewport=VIEW_SIZE)
        for language, suffix in {"en": ".png", "zh": ".zh.png"}.items():
            picture_report(screen, language, DOCS / f"report{suffix}")
            picture_errors(window, language, DOCS / f"errors{suffix}")
