"""The site's search, and its links to the API reference."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlencode

import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

import regression_utils as ru
from regression_course.exercises.registry import load_exercises
from regression_course.lessons import METADATA, find_notebooks, read_notebook
from regression_course.publishing import downloads
from regression_course.publishing.site import write_site
from tests.lessons.links import find_links, find_sections, get_prose
from tests.support.browser import TIMEOUT_MS

expect.set_options(timeout=TIMEOUT_MS)
RUN_QUERIES = """queries => queries.map(query => {
    const input = document.querySelector("#search-form input");
    input.value = query;
    input.dispatchEvent(new Event("input"));
    return [...document.querySelectorAll("#search-results li")].map(item => ({
        url: item.querySelector("a").getAttribute("href"),
        title: item.querySelector("a").textContent,
        location: item.querySelector(".search-location").textContent,
        text: [...item.children].map(child => child.textContent).join(" "),
        marks: [...item.querySelectorAll("mark")].map(mark => mark.textContent).join(" "),
    }));
})"""
API_NAMES = [
    f"{prefix}.{name}"
    for prefix, module in (("ru", ru), ("ru.explore", ru.explore), ("ru.figures", ru.figures))
    for name in module.__all__
    if name not in ("explore", "figures")
]
# The lesson and the heading of a section, and queries for which it is among the first three.
STUDENT_QUERIES = {
    (9, "Cook’s distance"): ["Cook's distance", "Cook’s distance", "cooks distance", "COOK"],
    (8, "Hypothesis tests and p-values"): [
        "p-value", "p value", "p–values", "pvalue", "what is a p-value?", "t-test",
        "what does a p value mean",
    ],
    (10, "Ridge regression"): ["regularisation", "regularization", "regularised", "regulariz"],
    (4, "Standardization"): ["standardise", "standardize", "centre", "center", "centring"],
    (9, "Heteroscedasticity"): ["heteroskedasticity", "hetero", "heteroscedasticty"],
    (17, "A trend that is not there"): ["Durbin-Watson", "Durbin–Watson", "durbin watson"],
    (6, "Cross-validation"): ["cross validation", "crossvalidation", "cross-validation"],
    (5, "The coefficient of determination"): ["R2", "R²", "R squared", "r-squared", "R^2"],
    (9, "Leverage"): ["levrage", "levergae", "define leverage"],
    (9, "Checking normality"): ["QQ plot", "q-q plots"],
    (7, "Categorical predictors"): ["dummy variables"],
    (2, "Overfitting"): ["over fitting", "overfit"],
    (3, "Choosing the learning rate"): ["how do I choose the learning rate?"],
    (9, "Lesson 9. Diagnostics"): ["lesson 9"],
}  # fmt: skip


@pytest.fixture(scope="module")
def site(output_directory):
    return output_directory / "site"


@pytest.fixture(scope="module")
def search(chromium, site):
    """A function that types each query, and maps it to its first page of results."""
    with chromium.context.new_page() as tab:
        tab.goto((site / "search.html").as_uri())
        tab.evaluate("history.replaceState = () => {}")  # Chromium limits its rate
        yield lambda queries: dict(zip(queries, tab.evaluate(RUN_QUERIES, queries), strict=True))


def open_search(page, site, query):
    page.goto(f"{(site / 'search.html').as_uri()}?{urlencode({'q': query})}")


def read_article(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser").article


def extract_letters(text):
    return re.sub(r"[^a-z]", "", text.lower())


def test_a_glossary_term_finds_its_entry_and_its_section(search):
    (path,) = find_notebooks(["glossary"])
    rows = re.findall(r"^\| \*\*(.+?)\*\*(.+)", get_prose(read_notebook(path)), re.MULTILINE)
    # "AIC, BIC" is two terms.
    entries = [(term, title, row) for title, row in rows for term in title.split(", ")]
    results = search([term for term, _, _ in entries])
    missing_entries, missing_sections = [], []
    for term, title, row in entries:
        top = results[term][:3]
        if not any(
            each["url"].startswith("glossary.html#term-")
            and extract_letters(each["title"]) == extract_letters(title)
            for each in top
        ):
            missing_entries.append(term)
        sections = {
            extract_letters(f"{lesson.stem}html{find_sections(lesson)[fragment]}")
            for lesson, fragment in find_links(path, row)
        }
        urls = {extract_letters(each["url"].partition("#")[0] + each["title"]) for each in top}
        if not sections & urls:
            missing_sections.append(term)
    assert len(entries) > 250
    assert not missing_entries
    # A linked section is no result if the term is only in a subsection or a folded answer.
    assert len(missing_sections) < 0.05 * len(entries), missing_sections


def test_an_api_name_finds_its_entry(search):
    for name, results in search(API_NAMES).items():
        assert results[0]["title"] == name
    for name in API_NAMES:
        queries = [name.removeprefix("ru."), name.rpartition(".")[2], f"{name}()"]
        queries.append(name.replace("ru", "regression_utils", 1))
        for query, results in search(queries).items():
            assert name in [each["title"] for each in results[:3]], query


@pytest.mark.parametrize(("lesson_number", "title"), STUDENT_QUERIES)
def test_what_students_type_finds_the_section(search, lesson_number, title):
    for query, results in search(STUDENT_QUERIES[lesson_number, title]).items():
        top = [(each["url"][:2], each["title"]) for each in results[:3]]
        assert (f"{lesson_number:02}", title) in top, query
        assert all(each["marks"] for each in results), query


@pytest.mark.parametrize(
    "spellings",
    [("colour", "color"), ("modelling", "modeling"), ("neighbours", "neighbor"),
     ("analyse", "analyze"), ("matrices", "matrix"), ("generalised", "generalized")],
)  # fmt: skip
def test_spellings_have_the_same_results(search, spellings):
    first, second = search(list(spellings)).values()
    assert first
    assert first == second


@pytest.mark.parametrize(
    ("query", "patterns"),
    [
        ("Cook's distance", ["cook", "distance"]),
        ("standardise", ["standardi[sz]"]),
        ("ridge vs lasso", ["ridge", "lasso"]),
        ("bootstrap residuals", ["bootstrap", "residual"]),
        ("np.polyfit", [r"np\.polyfit"]),
    ],
)
def test_every_result_marks_every_word(search, query, patterns):
    results = search([query])[query]
    assert results
    for result in results:
        assert all(re.search(each, result["marks"], re.IGNORECASE) for each in patterns), result


def test_the_records_are_readable_and_their_anchors_exist(page, site):
    open_search(page, site, "")
    records = page.evaluate(
        "SEARCH_DATA.records.map(each => [each.url, each.passages.map(({text}) => text)])"
    )
    anchors = {
        f"{path.relative_to(site).as_posix()}#{anchor}"
        for path in site.rglob("*.html")
        for anchor in re.findall(r' id="([^"]+)"', path.read_text("utf-8"))
    }
    urls = [unquote(url) for url, _ in records]
    assert len(set(urls)) == len(urls)
    assert not set(urls) - anchors
    text = "\n".join(passage for _, passages in records for passage in passages)
    assert "ŷ = β₀ + β₁x" in text
    assert not re.findall(r"\\(?:\(|\[|frac|hat|sum)|[\w+/]{80}|¶", text)
    assert load_exercises()["leverage"].source.strip().splitlines()[-1].strip() not in text


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize(
    ("query", "index", "expected"),
    [("variance inflation factor", 1, "(VIF)"), ("Cook's distance", 0, "Cook’s distance"),
     ("ru.read_table", 0, "ru.read_table(")],
)  # fmt: skip
def test_a_result_lands_on_its_target(page, site, width, query, index, expected):
    page.set_viewport_size({"width": width, "height": 800})
    open_search(page, site, query)
    page.locator("#search-results a").nth(index).click()
    page.wait_for_url(re.compile("#"))
    page.evaluate("window.MathJax?.startup.promise")
    target = page.locator("section:target > h2, :target:not(section)")
    expect(target).to_contain_text(expected)
    expect(target).to_be_in_viewport(ratio=0.9)


def test_the_query_stays_text(page, site):
    for query in '<img src=x onerror="alert(1)">', "constructor __proto__", "\\(x\\) [*", "%":
        open_search(page, site, query)
        expect(page.get_by_role("status")).to_contain_text(f"for “{query}”")
        expect(page.locator("article img")).to_have_count(0)
    open_search(page, site, "xylophone leverage")
    expect(page.get_by_role("status")).to_contain_text("does not mention “xylophone”")
    expect(page.locator("#search-results li")).to_have_count(0)


@pytest.mark.parametrize(("theme", "width"), [("light", 390), ("dark", 1280)])
def test_the_results_are_accessible(page, site, theme, width):
    page.set_viewport_size({"width": width, "height": 800})
    open_search(page, site, "ru.cost")
    page.evaluate("theme => document.body.dataset.theme = theme", theme)
    page.get_by_role("searchbox").fill("polyfit")
    page.get_by_role("button", name="Show more results").click()
    expect(page.locator("#search-results a").nth(20)).to_be_focused()
    assert page.url.endswith("?q=polyfit")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not Axe().run(page, "article", {"preload": False}).response["violations"]


def test_search_under_a_sub_path_loads_its_index_on_demand(chromium, output_directory):
    handler = partial(SimpleHTTPRequestHandler, directory=output_directory)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        chromium.context.new_page() as tab,
    ):
        Thread(target=server.serve_forever, daemon=True).start()
        root, urls = f"http://127.0.0.1:{server.server_port}/site/", []
        tab.on("request", lambda request: urls.append(request.url))
        try:
            tab.goto(f"{root}problems/02_co2_trend.html")
            assert not [url for url in urls if "search" in url]
            tab.get_by_role("textbox", name="Search").fill("ru.cost")
            tab.keyboard.press("Enter")
            tab.locator("#search-results a").first.click()
            expect(tab).to_have_url(f"{root}api.html#regression_utils.cost")
        finally:
            server.shutdown()
    assert all(url.startswith(root) for url in urls)
    assert (output_directory / "site/_static/search/minisearch/LICENSE.txt").exists()


def test_without_npm_the_site_has_sphinx_search(tmp_path, monkeypatch, capsys, page):
    monkeypatch.setattr(downloads.shutil, "which", lambda name: None)
    cells = [new_markdown_cell("# 0. Only lesson\n\nA word on leverage.")]
    write_site({"00_start_here": new_notebook(cells=cells, metadata=METADATA)}, tmp_path)
    assert re.search("Left out the search .*npm is not installed", capsys.readouterr().out)
    open_search(page, tmp_path, "leverage")
    expect(page.locator("#search-results").get_by_role("link", name="Only lesson")).to_be_visible()


@pytest.mark.parametrize("name", ["04_cost_surface", "which_call", "problems/04_engel_descent"])
def test_ru_names_link_to_the_api_reference(site, name):
    article, api = read_article(site / f"{name}.html"), read_article(site / "api.html")
    for element in article.select(".cell_output, [data-exercise], .c1, .s2, .sd"):
        element.extract()
    elements = [each for each in article.select("code, pre") if re.search(r"\bru\.\w", each.text)]
    assert elements
    for element in elements:
        names = re.findall(r"\bru(?:\.\w+)+", element.text)
        if element.name == "code":
            links, names = [element.find_parent("a")], names[:1]
        else:
            links = element.select('a[tabindex="-1"]')
        for link, expected in zip(links, names, strict=True):
            path, anchor = link["href"].split("#")
            assert ((site / name).parent / path).resolve() == site / "api.html"
            assert re.search(r"ru[\w.]+", api.find(id=anchor).text)[0] == expected


def test_the_api_page_lists_grouped_names_once(site):
    api = read_article(site / "api.html")
    cost, model = (
        api.find(id=f"regression_utils.{name}").parent.text for name in ("cost", "LinearRegression")
    )
    assert cost.count("The coefficients") == 1
    assert "beta_, stderr_" in model
    assert '{"new", "mean"}' in model
    assert "regression_course" not in api.text
