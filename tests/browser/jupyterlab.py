"""A real JupyterLab, started as a student starts it, and driven through Chromium."""

import contextlib
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import psutil
from playwright.sync_api import sync_playwright

NO_BROWSER = "Install Chromium (Debian: apt install chromium), or set CHROMIUM to Chrome's path."
LONG_MS = 240_000
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def find_chromium():
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


class Lab:
    def __init__(self, folder, address, token, browser):
        self.folder, self.address, self._token, self.browser = folder, address, token, browser

    def open(self, name, density=1):
        """Open a notebook of the folder in a new window, once its kernel is ready."""
        size = {"width": 1400, "height": 1000}
        page = self.browser.new_page(viewport=size, device_scale_factor=density)
        page.set_default_timeout(60_000)
        workspace = secrets.token_hex(4)
        page.goto(f"{self.address}/lab/workspaces/{workspace}/tree/{name}?token={self._token}")
        return Notebook(page)


class Notebook:
    def __init__(self, page):
        self.page = page
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.wait_until_idle()

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.kernelDisplayStatus == 'idle'",
            timeout=LONG_MS,
        )

    def command(self, name, **arguments):
        """Run one of JupyterLab's menu commands to its end."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.command("notebook:run-all-cells")
        self.wait_until_idle()

    def evaluate(self, expression):
        """The text of a Python expression's value. It counts as no cell, so no frame is dropped."""
        return self.page.evaluate(
            """async (value) => {
                const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = {code: "", silent: true, user_expressions: {value}};
                const reply = await kernel.requestExecute(request).done;
                const result = reply.content.user_expressions.value;
                if (result.status != "ok") throw new Error(`${result.ename}: ${result.evalue}`);
                return result.data["text/plain"];
            }""",
            expression,
        )

    def kernel(self):
        return psutil.Process(int(self.evaluate("__import__('os').getpid()")))

    @contextlib.contextmanager
    def kernel_paused(self):
        kernel = self.kernel()
        kernel.suspend()
        try:
            yield
        finally:
            kernel.resume()

    def sources(self):
        script = "jupyterapp.shell.currentWidget.model.sharedModel.cells.map((cell) => cell.source)"
        return self.page.evaluate(script)

    def go_to(self, text):
        """Scroll to the first code cell that contains `text`, and return it."""
        self.page.evaluate(
            """async (text) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const index = notebook.widgets.findIndex(
                    ({model}) => model.type == "code" && model.sharedModel.source.includes(text));
                if (index < 0) throw new Error(`No cell contains ${text}`);
                notebook.deselectAll();
                notebook.activeCellIndex = index;
                await notebook.scrollToItem(index, "center");
            }""",
            text,
        )
        return self.page.locator(".jp-Cell.jp-mod-active")

    def run(self, text, replacement=None):
        """Run the cell that contains `text`, after replacing that text if asked to."""
        cell = self.go_to(text)
        self.page.evaluate(
            """([text, replacement]) => {
                const cell = jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel;
                cell.source = cell.source.replace(text, replacement ?? text);
            }""",
            [text, replacement],
        )
        self.command("notebook:run-cell")
        return cell

    def add_and_run(self, code):
        """Run `code` in a new cell at the end."""
        self.page.evaluate(
            """(source) => jupyterapp.shell.currentWidget.model.sharedModel.addCell(
                {cell_type: "code", source}) && null""",
            code,
        )
        return self.run(code)

    def explorer(self, text):
        """The live explorer under the cell that contains `text`."""
        explorer = LiveExplorer(self.go_to(text).locator(".mlsteps-explorer"))
        explorer.picture.wait_for()
        explorer.root.evaluate("root => root.scrollIntoView({block: 'center'})")
        return explorer

    def switch_to(self, name):
        """Open another notebook in place of all that is open. A new window takes far longer."""
        self.page.evaluate(
            """async (path) => {
                await jupyterapp.serviceManager.sessions.shutdownAll();
                for (const tab of [...jupyterapp.shell.widgets("main")]) tab.dispose();
                document.querySelector(".jp-Dialog .jp-mod-accept")?.click(); // about a crash
                const panel = await jupyterapp.commands.execute("docmanager:open", {path});
                await panel.sessionContext.ready;
            }""",
            name,
        )
        self.page.mouse.move(0, 0)
        self.wait_until_idle()

    def close(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()


class LiveExplorer:
    def __init__(self, root):
        self.root = root
        self.stage = root.locator(".mlsteps-stage")
        self.picture = self.stage.locator("img")
        self.sentence = root.locator(".mlsteps-sentence")
        self.notice = root.locator(".mlsteps-notice")
        self.handles = root.locator(".mlsteps-handle")

    def slider(self, label):
        return self.root.get_by_role("slider", name=label, exact=True)

    def button(self, label):
        return self.root.get_by_role("button", name=label, exact=True)

    def at(self, x, y):
        """The screen position of a spot given as fractions of the picture, from its top left."""
        box = self.stage.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drag(self, handle, x, y):
        handle.hover()
        mouse = self.root.page.mouse
        mouse.down()
        mouse.move(*self.at(x, y), steps=12)
        mouse.up()

    def settle(self):
        """Wait until the picture has caught up with the controls."""
        self.root.page.wait_for_timeout(300)
        self.root.locator(".mlsteps-viewer[aria-busy=false]").wait_for()


@contextlib.contextmanager
def running_lab(folder, command=("start",)):
    """`mlsteps start folder`, or another command that serves it, and a browser for it."""
    mlsteps = [sys.executable, "-m", "utils.course", *command, str(folder), "--no-browser"]
    with serving(folder, [*mlsteps, "--", "--LabApp.expose_app_in_browser=True"]) as served:
        yield Lab(folder, *served)


@contextlib.contextmanager
def serving(folder, command, **variables):
    """A Jupyter server with private settings. Gives its address, its token and a browser."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, address = secrets.token_hex(16), f"http://127.0.0.1:{port}"
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    environment = os.environ | {name: str(folder / ".private" / name) for name in private}
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "server.log").open("w") as log, sync_playwright() as playwright:
        server = psutil.Popen(
            [*command, f"--port={port}"],
            env=environment | {"JUPYTER_TOKEN": token} | variables,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        try:
            _wait_for(f"{address}/api", server)
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
            yield address, token, browser
        finally:
            running = [*server.children(recursive=True), server] if server.poll() is None else []
            for process in running:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            server.wait()


def _wait_for(url, server):
    for _ in range(600):
        assert server.poll() is None, "JupyterLab stopped: see server.log in the lessons' folder"
        with contextlib.suppress(OSError), urllib.request.urlopen(url):
            return
        time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")
