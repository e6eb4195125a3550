"""`python -m benchmarks.player`: interaction latency in JupyterLab.

Each latency is measured in the browser, from the key press to the painted result.
It needs a checkout with the test extra, and Chromium on PATH.
"""

from collections.abc import Iterator
from random import uniform
from statistics import median
from tempfile import TemporaryDirectory
from time import sleep
from typing import Any

import click

from tests.browser.lab import Lab, Server, launch_chromium, open_monitored_page
from tutorlib.viz.registry import SCENES, load_scenes

IMPORTS = "import tutorlib\nfrom tutorlib import KMeans, datasets, explore, play\n"
RUN = """
X = datasets.blobs({n})[0]
model = KMeans(6, init=X[:6], tol=0)
"""
# The baseline. Its steps are precomputed, so only drawing is timed.
INTERACT = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
steps = list(model.steps(X))
@interact(i=IntSlider(0, 0, len(steps) - 1))
def draw_step(i):
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 3.6))
    left.scatter(*X.T, c=steps[i].labels, s=12)
    left.scatter(*steps[i].centers.T, c="black", s=90)
    right.plot([step.sse for step in steps[: i + 1] if hasattr(step, "sse")])
    plt.show()
"""
# Resolves once `attribute` of the last `selector` has a new value, and that is painted.
START_TIMER = """([selector, attribute]) => {
    const findNode = () => [...document.querySelectorAll(selector)].at(-1);
    const before = findNode()?.getAttribute(attribute);
    window.latency = new Promise((resolve, reject) => {
        const poll = (start) => requestAnimationFrame(() => {
            const now = findNode()?.getAttribute(attribute);
            if (!now || now === before || findNode().complete === false) return poll(start);
            const after = new MessageChannel(); // a task that follows this frame's paint
            after.port1.onmessage = () => resolve(performance.now() - start);
            after.port2.postMessage(0);
        });
        addEventListener("keydown", (e) => poll(e.timeStamp), { capture: true, once: true });
        setTimeout(() => reject(new Error("The key changed nothing.")), 20000);
    });
}"""
IS_AT_MAXIMUM = """(input) => input.options
    ? input.selectedIndex === input.options.length - 1
    : input.max && input.value === input.max"""
PLAYER = ".tutorlib-player"


def measure_key_press(lab: Lab, key: str, selector: str, attribute: str) -> float:
    """Return the ms from pressing `key` until `attribute` of `selector` is repainted."""
    lab.page.evaluate(START_TIMER, [selector, attribute])
    sleep(uniform(0.1, 0.15))  # randomizes the phase of the display's refresh
    lab.page.keyboard.press(key)
    latency = lab.page.evaluate("window.latency")
    lab.wait_until_idle()
    return latency


def measure_arrow_keys(
    lab: Lab, target: Any, *observed: str, repeats: int = 4
) -> float:
    """Return the median latency of `repeats` pairs of opposite arrow keys on `target`."""
    keys = ["ArrowRight", "ArrowLeft"]
    if target.evaluate("(node) => node.matches('select')"):
        keys = ["ArrowDown", "ArrowUp"]
    if target.evaluate(IS_AT_MAXIMUM):
        keys.reverse()
    target.focus()
    return median(measure_key_press(lab, key, *observed) for key in keys * repeats)


def measure_first_picture(lab: Lab) -> Iterator[str]:
    """Yield a table. Run it first, so that its first row includes the lazy imports."""
    yield "| First picture | ms | Ratio to 500 ms |\n|---|--:|--:|"
    lab.run_cells(IMPORTS + RUN.format(n=300))
    for name, code in {
        "The kernel's first `play`": "play(model, X)",
        "A later `play`": "play(model, X)",
        "`explore`": "explore(KMeans)",
    }.items():
        lab.execute_command("notebook:insert-cell-below")
        lab.execute_command("notebook:replace-selection", text=code)
        lab.execute_command("notebook:clear-all-cell-outputs")
        lab.execute_command("notebook:enter-edit-mode")
        lab.page.keyboard.down("Control")
        latency = measure_key_press(lab, "Enter", PLAYER, "data-step")
        lab.page.keyboard.up("Control")
        yield f"| {name} | {latency:,.0f} | {500 / latency:.1f} |"


def measure_stepping(lab: Lab) -> Iterator[str]:
    yield "| One step of K-Means | ms, player / `interact` | Ratio |\n|---|--:|--:|"
    for n in (300, 5_000, 50_000):
        code = IMPORTS + RUN.format(n=n)
        player = lab.run_cells(code + "play(model, X, start=2)").find_player()
        player_ms = measure_arrow_keys(
            lab, player.root, PLAYER, "data-step", repeats=10
        )
        slider = lab.run_cells(code + INTERACT).page.get_by_role("slider")
        interact_ms = measure_arrow_keys(lab, slider, ".widget-output img", "src")
        ratio = interact_ms / player_ms
        yield f"| {n:,} points | {player_ms:,.0f} / {interact_ms:,.0f} | {ratio:.1f} |"


def measure_parameter_changes(lab: Lab) -> Iterator[str]:
    yield "| Parameter change | Slowest control | ms | Ratio to 150 ms |\n|---|---|--:|--:|"
    load_scenes()
    calls = {n: repr(n) if n.islower() else f"tutorlib.{n}" for n in sorted(SCENES)}
    calls["playground"] = "'playground', datasets.blobs()[0]"
    for name, arguments in calls.items():
        player, latencies = (
            lab.run_cells(f"{IMPORTS}explore({arguments})").find_player(),
            {},
        )
        for control in player.controls.locator("label:has(select, [type=range])").all():
            label = control.locator("span").text_content()
            if label != "Data":
                target = control.locator("select, [type=range]")
                latencies[label] = measure_arrow_keys(
                    lab, target, PLAYER, "data-run", repeats=3
                )
        label, latency = max(latencies.items(), key=lambda item: item[1])
        yield f"| {name} | {label} | {latency:,.0f} | {150 / latency:.1f} |"


TABLES = {
    "first_picture": measure_first_picture,
    "stepping": measure_stepping,
    "changing": measure_parameter_changes,
}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(TABLES)))
def main(names: tuple[str, ...]) -> None:
    """Print the tables NAMES, or all. A ratio above 1 means that the player is faster."""
    errors: list[str] = []
    with (
        TemporaryDirectory() as directory,
        Server(directory) as server,
        launch_chromium() as browser,
        open_monitored_page(browser, errors) as page,
    ):
        lab = Lab(server, page, errors)
        for name, table in TABLES.items():
            if name in names or not names:
                for line in table(lab):
                    click.echo(line)
                click.echo()
    if errors:
        raise click.ClickException(f"The browser reported: {errors[0]}")


if __name__ == "__main__":
    main()
