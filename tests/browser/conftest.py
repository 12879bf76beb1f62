import os
import re
from pathlib import Path

import pytest
from filelock import FileLock

from regression_course.publishing.build import publish
from tests.support import browser


# Playwright runs an event loop in this thread. Package scope stops it before a test in another
# directory calls asyncio.run.
@pytest.fixture(scope="package")
def chromium(unavailable):
    if not browser.CHROMIUM:
        unavailable("no Chromium: install it, or set CHROMIUM to its path")
    with browser.launch_chromium(height=2600) as page:
        page.set_default_timeout(browser.TIMEOUT_MS)
        yield page


@pytest.fixture(scope="package")
def lab(tmp_path_factory, chromium):
    """A learner's directory, the URL template of Jupyter on it, and a browser page."""
    directory = tmp_path_factory.mktemp("lab")
    with browser.run_jupyter(directory) as url_template:
        yield directory, url_template, chromium


@pytest.fixture(scope="package")
def output_directory(chromium, tmp_path_factory, worker_id):
    """The site and the slides: built once for all workers, unless PUBLISHED_DIRECTORY has them."""
    if "PUBLISHED_DIRECTORY" in os.environ:
        return Path(os.environ["PUBLISHED_DIRECTORY"]).resolve()
    base = tmp_path_factory.getbasetemp()
    directory = (base if worker_id == "master" else base.parent) / "published"
    with FileLock(directory.with_suffix(".lock")):
        if not (directory / "slides").exists():
            publish([], site=True, slides=True, output=directory)
    return directory


@pytest.fixture(scope="module")
def monitored_tab(chromium):
    """A tab, and the list of its outside requests, errors and missing files."""
    tab, errors = chromium.context.new_page(), []
    tab.on("request", lambda r: r.url.startswith(("file:", "data:")) or errors.append(r.url))
    tab.on("requestfailed", lambda request: errors.append(request.url))
    tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
    tab.on("pageerror", lambda error: errors.append(error))
    tab.route(re.compile("^https?:"), lambda route: route.abort())
    yield tab, errors
    tab.close()


@pytest.fixture
def page(monitored_tab, chromium):
    """A tab that must record no error. The tests share it, to reuse its compiled JavaScript."""
    tab, errors = monitored_tab
    errors.clear()
    tab.set_viewport_size(chromium.viewport_size)
    yield tab
    assert not errors
