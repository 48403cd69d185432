"""The page in a real browser. All tests share one server and one browser, and each starts from the same ledger."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import Page, expect, sync_playwright

PATIENCE_MS = 60_000  # only a failing test waits this long
US = "宜昌恒澜水务工程有限公司"


@dataclass
class Server:
    address: str
    ledger: Path
    api: httpx.Client

    def add(self, name, content):
        content = content.encode() if isinstance(content, str) else content
        return self.api.post("contracts", params={"name": name}, content=content).json()["contracts"][0]["id"]

    def entry(self, id):
        return self.api.get(f"contracts/{id}").json()

    def correct(self, id, key, text):
        """As a colleague does."""
        decision = {"key": key, "action": "correct", "revision": None, "who": "小周", "text": text}
        self.api.post(f"contracts/{id}/decisions", json=decision).raise_for_status()

    def history(self, id):
        """The earliest first."""
        changes = self.api.get(f"contracts/{id}/review").json()["history"]
        return [(change["action"], change["key"]) for change in reversed(changes)]


@dataclass
class Tab:
    page: Page
    address: str

    def open(self, screen):
        self.page.goto("about:blank")  # or the screen before could be taken for this one
        self.page.goto(f"{self.address}#{screen}")
        expect(self.page.locator("main:not([inert]) > *")).to_be_visible()
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def compose(self, letters, chosen):
        """As an input method does: the letters, an Enter that is its own, and then the chosen words."""
        session = self.page.context.new_cdp_session(self.page)
        session.send("Input.imeSetComposition", {"text": letters, "selectionStart": 0, "selectionEnd": len(letters)})
        enter = {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
        session.send("Input.dispatchKeyEvent", enter)
        session.send("Input.insertText", {"text": chosen})

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).locator("visible=true").last.click()

    def pick(self, button, files):
        """`files` are contents by name."""
        payloads = [{"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()]
        with self.page.expect_file_chooser() as chooser:
            self.click(button)
        chooser.value.set_files(payloads)

    def row(self, key):
        return self.page.locator(f'[data-key="{key}"]')

    def choose(self, key):
        self.row(key).locator(".name").click()

    def line(self, text):
        return self.page.locator("tbody tr", has_text=text)

    @property
    def main(self):
        return self.page.locator("main")

    @property
    def dialog(self):
        return self.page.get_by_role("dialog")

    def hold(self, pattern):
        """Keep such requests on their way. The function that it returns lets them through."""
        held, is_released = [], []
        self.page.route(pattern, lambda route: route.continue_() if is_released else held.append(route))

        def release():
            is_released.append(True)
            for route in held:
                route.continue_()

        return release

    def fail_once(self, pattern):
        self.page.route(pattern, lambda route: route.abort(), times=1)


def copy_ledger(source, target):
    with closing(sqlite3.connect(source)) as reading, closing(sqlite3.connect(target, timeout=60)) as writing:
        reading.backup(writing)


@pytest.fixture(scope="session")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=chromium)) as browser:
        yield browser


@pytest.fixture(scope="session")
def running(browser, serving, plain, tmp_path_factory):
    """Contract 1 buys valves, and its figures and words differ. Contract 2 is a lease between other companies."""
    folder = tmp_path_factory.mktemp("page")
    with (
        serving(folder / "a.qiyao") as address,
        httpx.Client(base_url=f"{address}api/", trust_env=False, timeout=PATIENCE_MS / 1000) as api,
    ):
        server = Server(address, folder / "a.qiyao", api)
        copy_ledger(server.ledger, folder / "empty.qiyao")
        server.add("阀门.txt", plain.replace("398,500.00元", "398,600.00元"))
        server.add("租赁.txt", (Path(__file__).parents[3] / "examples" / "仓库租赁合同.txt").read_bytes())
        api.put("settings", json={"our_names": [US]}).raise_for_status()
        copy_ledger(server.ledger, folder / "full.qiyao")
        yield server


@pytest.fixture
def server(running):
    while batches := running.api.get("uploads").json():  # one that is still being read is refused, and tried again
        running.api.delete(f"uploads/{batches[0]['id']}")
    copy_ledger(running.ledger.with_name("full.qiyao"), running.ledger)
    return running


@pytest.fixture
def empty(server):
    copy_ledger(server.ledger.with_name("empty.qiyao"), server.ledger)


@pytest.fixture
def new_tab(browser, server):
    """A script error, or anything that the Content-Security-Policy refuses, fails the test."""
    errors = []
    stored = {"origins": [{"origin": server.address.rstrip("/"), "localStorage": [{"name": "who", "value": "小林"}]}]}
    with closing(browser.new_context(viewport={"width": 1366, "height": 768}, storage_state=stored)) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))

        def new_tab():
            page = context.new_page()
            page.on("dialog", lambda dialog: dialog.accept())
            # Chromium may miss a request just after interception is switched on, so it is on from the start.
            page.route("**/no-such-path", lambda route: route.continue_())
            return Tab(page, server.address)

        yield new_tab
        for page in context.pages:
            page.unroute_all(behavior="ignoreErrors")
    assert not errors


@pytest.fixture
def tab(new_tab):
    return new_tab()
