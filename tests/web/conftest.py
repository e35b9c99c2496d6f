import shutil
import time
from contextlib import contextmanager
from threading import Thread
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from kgbuild.web.app import listen, make_app, server
from kgbuild.web.bench import Bench
from kgbuild.web.jobs import Limits

expect.set_options(timeout=20_000)

RULES = """# 構内の規則

## 第1章 駐車

車は、故障したときを除き、トンネルで駐車してはならない。𠮷田さんの車は、交差点で徐行しなければならない。

運転者は、\\<script>window.ran = 1\\</script>と\\<img src=x onerror="window.ran = 1">の標識で停止しなければならない。

## 第2章 歩行者

歩行者は、横断歩道を渡ることができる。

Drivers **MUST NOT** park on the [pavement](https://example.org/pavement).
"""


@pytest.fixture(scope="session")
def serving(extractor):
    """Runs the real server on a free port, in this process, where the model is loaded."""

    @contextmanager
    def serving(store, limits=None):
        bench = Bench(store, "traffic", None)
        bench.extractor = extractor
        running = server(make_app(bench, limits or Limits(), ["rules.test"]))
        with listen("127.0.0.1", 0) as listener:
            thread = Thread(target=running.run, args=[[listener]], daemon=True)
            thread.start()
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            while thread.is_alive() and not running.started:
                time.sleep(0.01)
            try:
                with httpx.Client(base_url=url, timeout=300, trust_env=False) as client:
                    yield client
            finally:
                running.should_exit = True
                thread.join()

    return serving


@pytest.fixture(scope="session")
def site(build, serving, tmp_path_factory):
    """A served store, which tests leave as they found it."""
    source = tmp_path_factory.mktemp("site") / "<b>rules & #1.md"
    source.write_text(RULES, "utf-8")
    graph = build(source, source.with_name("kg"))
    with serving(graph.store) as client:
        url = str(client.base_url).rstrip("/")
        yield SimpleNamespace(source=source, text=RULES, graph=graph, client=client, url=url)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("no chromium or google-chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """Fails the test if a script fails, the policy blocks something, or a request leaves loopback."""
    page, faults = browser.new_page(locale="en"), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    local = ("http://127.0.0.1:", "http://localhost:", "file:", "data:")
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
    yield page
    assert page.evaluate("window.ran") is None
    page.close()
    assert not faults
