"""Write the pages' sources, and have Sphinx make the site from them."""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from utils import paths
from utils.course.site.home import home_page
from utils.course.site.pages import filled, lesson_page, relinked
from utils.course.site.running import Run

_TITLE = "Machine Learning, Step by Step"
_REFERENCES = {
    "which-method-when": paths.ROOT / "docs/which-method-when.md",
    "glossary": paths.ROOT / "docs/glossary.md",
    "data": paths.DATA / "README.md",  # it credits the data, as their licences ask
}
_SETTINGS = {
    "project": _TITLE,
    "extensions": ["myst_parser", "utils.course.site.maths"],
    "myst_enable_extensions": ["dollarmath"],
    "myst_dmath_double_inline": True,
    "myst_heading_anchors": 3,
    "smartquotes_action": "q",
    "html_title": _TITLE,
    "html_theme": "furo",
    "html_math_renderer": "mathml",
    "html_static_path": [str(Path(__file__).parent / "static")],
    "html_css_files": ["site.css", "explorer.css"],
    "html_js_files": ["page.js", ("explorer.js", {"defer": "defer"})],
    "html_favicon": str(Path(__file__).parent / "static/icon.svg"),
    "html_copy_source": False,
    "html_show_copyright": False,
    "html_use_index": False,
    "html_show_search_summary": False,  # summaries are fetched, which a page on disk may not do
    "pygments_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}


def generate(runs: dict[Path, Run], workshop: Path, site: Path) -> None:
    pages = {lesson.stem: lesson_page(lesson, run, site) for lesson, run in runs.items()}
    references = {"run-it-yourself": filled("run-it-yourself.md")} | {
        name: relinked(path.read_text(encoding="utf-8")) for name, path in _REFERENCES.items()
    }
    pages |= references | {"index": home_page(runs, list(references))}
    sources = workshop / "sources"
    sources.mkdir()
    for name, text in pages.items():
        (sources / f"{name}.md").write_text(text, encoding="utf-8")
    settings = "".join(f"{name} = {value!r}\n" for name, value in _SETTINGS.items())
    (sources / "conf.py").write_text(settings, encoding="utf-8")
    with docutils_namespace():
        sphinx = Sphinx(sources, sources, site, workshop / "trees", "html", status=None)
        sphinx.connect("html-page-context", _level_captions, priority=900)
        sphinx.build()


def _level_captions(_app: Sphinx, _page: str, _template: str, context: Any, _tree: Any) -> None:
    """Sphinx calls the navigation's captions headings, and leaves out the level that ARIA needs."""
    tree, role = context["furo_navigation_tree"], 'role="heading"'
    context["furo_navigation_tree"] = tree.replace(role, f'{role} aria-level="2"')
