"""Drive notebooks and players in real JupyterLab."""

import os
import secrets
import socket
import subprocess
import sys
import time
from ast import literal_eval
from contextlib import contextmanager
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

import nbformat
from playwright.sync_api import expect, sync_playwright

from tests.browser.player import Player
from tutorlib.course.overflow import find_browser
from tutorlib.course.start import JUPYTER_DATA_DIRECTORY

TIMEOUT = 120  # seconds
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": '{"fetchNews": "false"}',
}
IGNORED_ERROR = "Error while computing the ReactiveToolbar"  # JupyterLab's own
KERNEL_IDLE = """() => !document.querySelector("#jupyterlab-splash") && window.jupyterapp
    ?.shell.currentWidget?.sessionContext?.session?.kernel?.status === "idle" """
OUTPUTS = """() => jupyterapp.shell.currentWidget.model.toJSON().cells
    .map((cell) => cell.outputs ?? [])"""

expect.set_options(timeout=TIMEOUT * 1000)


@contextmanager
def launch_chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        yield browser
        browser.close()


@contextmanager
def open_monitored_page(browser, errors, **options):
    """Yield a 1280 x 720 page that appends console errors and exceptions to `errors`."""
    context = browser.new_context(
        **{"viewport": {"width": 1280, "height": 720}} | options
    )
    context.set_default_timeout(TIMEOUT * 1000)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(error.stack or str(error)))

    def record_error(message):
        if message.type == "error" and not message.text.startswith(IGNORED_ERROR):
            errors.append(f"{message.text} {message.location['url']}")

    page.on("console", record_error)
    try:
        yield page
    finally:
        context.close()


class Server:
    """JupyterLab on a free local port, with its own directory and settings."""

    def __init__(self, directory):
        self.root, self.token = Path(directory, "root"), secrets.token_hex(16)
        self.root.mkdir(parents=True, exist_ok=True)
        for name, text in SETTINGS.items():
            path = Path(directory, "settings", f"{name}.jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url, self.log = f"http://127.0.0.1:{port}", Path(directory, "server.log")
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
            "--ServerApp.port_retries=0",
            f"--IdentityProvider.token={self.token}",
            "--LabApp.expose_app_in_browser=True",
            "--LabApp.extension_manager=readonly",
        ]
        directories = {
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "IPYTHONDIR": "ipython",
        }
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                cwd=self.root,
                env=os.environ
                | {"JUPYTER_PATH": str(JUPYTER_DATA_DIRECTORY)}
                | {
                    name: str(Path(directory, child))
                    for name, child in directories.items()
                },
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        deadline = time.monotonic() + TIMEOUT
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                build_opener(ProxyHandler({})).open(f"{self.url}/api").close()
                return self
            except URLError, ConnectionError:
                time.sleep(0.2)
        self.stop()
        raise RuntimeError(self.log.read_text(encoding="utf-8"))

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.process.terminate()
        self.process.wait(TIMEOUT)


class Lab:
    """One JupyterLab page. Tests share it and its kernel, because both start slowly."""

    def __init__(self, server, page, errors):
        self.server, self.page, self.errors = server, page, errors
        name = secrets.token_hex(4)
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, server.root / f"{name}.ipynb")
        self.open_file(f"{name}.ipynb")
        errors.clear()  # those that JupyterLab logs at startup

    def open_file(self, path):
        """Load the page again, with the notebook at `path` in a new workspace."""
        workspace = f"{self.server.url}/lab/workspaces/{secrets.token_hex(4)}"
        self.page.goto(f"{workspace}/tree/{path}?token={self.server.token}")
        self.page.wait_for_function(KERNEL_IDLE)
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def execute_command(self, name, **arguments):
        """Execute the JupyterLab command `name` with `arguments`, and wait for it."""
        script = (
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        )
        self.page.evaluate(script, [name, arguments])

    def run_cells(self, *cells):
        """Replace the notebook's cells by `cells` (code, or nbformat cells), and run them."""
        self.evaluate("get_ipython().reset(new_session=False)")
        cells = [
            nbformat.v4.new_code_cell(c) if isinstance(c, str) else c for c in cells
        ]
        self.page.evaluate(
            """(cells) => {
                const notebook = jupyterapp.shell.currentWidget.model.sharedModel;
                const old = notebook.cells.length;
                notebook.insertCells(old, cells.map(({ id, ...cell }) => cell));
                notebook.deleteCellRange(0, old);
            }""",
            cells,
        )
        self.execute_command("notebook:run-all-cells")
        self.wait_until_idle()
        failures = [
            out for cell in self.get_outputs() for out in cell if "traceback" in out
        ]
        assert not failures, "\n".join(failures[0]["traceback"])
        return self

    def get_outputs(self):
        """Return each cell's outputs, in the notebook format."""
        return self.page.evaluate(OUTPUTS)

    def evaluate(self, expression):
        """Return the repr of the Python `expression`, evaluated in the kernel."""
        reply = self.page.evaluate(
            """async (value) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = { code: "", silent: true, user_expressions: { value } };
                const { content } = await kernel.requestExecute(request).done;
                return content.user_expressions.value;
            }""",
            f"repr({expression})",
        )
        assert reply["status"] == "ok", reply
        return literal_eval(reply["data"]["text/plain"])

    def wait_until_idle(self):
        """Wait until no player has a pending request and the kernel is idle."""
        expect(self.page.locator(".tutorlib-player[aria-busy]")).to_have_count(0)
        self.evaluate("None")
        self.page.evaluate("new Promise(requestAnimationFrame)")

    @contextmanager
    def record_sent_messages(self):
        """Yield a list that receives, on exit, the types of the messages sent to the kernel."""
        self.page.evaluate(
            """() => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const sent = (window.sent = []);
                kernel.anyMessage.connect((_, { msg, direction }) => {
                    if (direction === "send") sent.push(msg.header.msg_type);
                });
            }"""
        )
        sent = []
        yield sent
        sent += self.page.evaluate("window.sent")

    @contextmanager
    def use_theme(self, name):
        """Switch to the theme `name`, such as "JupyterLab Dark", within the block."""
        try:
            self._change_theme(name)
            yield
        finally:
            self._change_theme("JupyterLab Light")

    def _change_theme(self, name):
        self.execute_command("apputils:change-theme", theme=name)
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-name", name)
        self.page.wait_for_function(KERNEL_IDLE)

    def find_player(self, index=0):
        return Player(self.page, index, self.wait_until_idle)
