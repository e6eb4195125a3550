"""A page object for one player, live or standalone."""

import re

from playwright.sync_api import expect

CHOOSE_KEY = """(input) => {
    if (input.options) return input.selectedIndex ? "ArrowUp" : "ArrowDown";
    if (input.type === "range") return input.value === input.max ? "ArrowLeft" : "ArrowRight";
    return " ";
}"""


class Player:
    def __init__(self, page, index=0, wait_until_idle=lambda: None):
        self.page, self.wait_until_idle = page, wait_until_idle
        self.root = page.locator(".tutorlib-player").nth(index)
        self.root.and_(page.locator("[data-step]")).wait_for()
        self.root.scroll_into_view_if_needed()
        self.controls = self.root.locator(".tutorlib-controls")

    @property
    def step(self):
        return int(self.root.get_attribute("data-step"))

    @property
    def steps(self):
        return int(self.root.get_attribute("data-steps"))

    @property
    def run_number(self):
        """The number of times that the run has been replaced."""
        return int(self.root.get_attribute("data-run"))

    @property
    def handle_count(self):
        return self.root.locator(".tutorlib-handle").count()

    @property
    def caption(self):
        return self.root.locator(".tutorlib-caption").text_content()

    @property
    def legend(self):
        return self.root.locator(".tutorlib-legend-entry").all_text_contents()

    @property
    def highlighted(self):
        """The highlighted source lines."""
        return "\n".join(self.root.locator(".tutorlib-highlighted").all_text_contents())

    @property
    def error(self):
        return self.root.locator(".tutorlib-error").text_content()

    def read_canvas(self):
        """Return the canvas's pixels as a data URL."""
        return self.root.locator("canvas").evaluate("(canvas) => canvas.toDataURL()")

    def seek(self, step):
        """Move the step slider to `step`; -1 is the last."""
        step %= self.steps
        if step != self.step:
            self.root.locator(".tutorlib-toolbar input").fill(str(step))
        expect(self.root).to_have_attribute("data-step", str(step))
        return self

    def collect_captions(self):
        """Step through the whole run by key, and return every caption."""
        captions = [self.seek(0).caption]
        self.root.focus()
        for _step in range(1, self.steps):
            self.page.keyboard.press("ArrowRight")
            captions.append(self.caption)
        assert self.step == self.steps - 1
        return captions

    def drag_handle(self, handle=0, dx=0, dy=0):
        """Drag the handle at index `handle` by `dx` and `dy` pixels."""
        button = self.root.locator(".tutorlib-handle").nth(handle)
        button.scroll_into_view_if_needed()
        x, y = get_page_position(button, 0.5, 0.5)
        return self._drag_through([(x, y), (x + dx, y + dy)])

    def draw_path(self, *path):
        """Drag through `path`: (x, y) as fractions of the canvas, from its top left."""
        canvas = self.root.locator("canvas")
        canvas.scroll_into_view_if_needed()
        return self._drag_through([get_page_position(canvas, *point) for point in path])

    def hover_over_dot(self):
        """Move the pointer until it is over a dot with a neighbourhood; return the label."""
        canvas = self.root.locator("canvas")
        canvas.scroll_into_view_if_needed()
        for y in (5, 4, 6, 3, 7, 2):
            for x in range(2, 24):
                self.page.mouse.move(*get_page_position(canvas, x / 25, y / 10))
                if text := self.root.get_attribute("data-hover"):
                    return text
        raise AssertionError("No pointer position set data-hover.")

    def set_control(self, label, value=None):
        """Type `value` for a slider, select it in a menu, or click the control `label`."""
        control = self.find_control(label)
        if value is None:
            control.click()
        elif control.locator("select").count():
            control.locator("select").select_option(label=value)
        else:
            control.get_by_role("textbox").fill(str(value))
            self.page.keyboard.press("Enter")
        self.wait_until_idle()
        return self

    def change_control(self, control):
        """Change the element `control` with a key: to an adjacent value, or by pressing it."""
        target = (
            control.locator("xpath=descendant-or-self::*")
            .and_(self.page.locator("select, input, button"))
            .first
        )
        target.press(target.evaluate(CHOOSE_KEY))
        self.wait_until_idle()
        return self

    def find_control(self, label):
        pattern = re.compile(f"^{re.escape(label)}$")
        labels = self.controls.locator("label").filter(
            has=self.page.locator("span", has_text=pattern)
        )
        return labels.or_(self.controls.locator("button", has_text=pattern))

    def get_value(self, label):
        """Return the text that the menu or slider `label` shows."""
        return self.find_control(label).locator("select, [type=text]").input_value()

    def dispatch_advance(self, direction):
        """Send a deck's event in `direction`; return whether the player consumed it."""
        return self.root.evaluate(
            """(root, direction) => !root.dispatchEvent(new CustomEvent(
                "tutorlib-advance", { detail: { direction }, cancelable: true }))""",
            direction,
        )

    def _drag_through(self, points):
        mouse = self.page.mouse
        mouse.move(*points[0])
        mouse.down()
        for point in points[1:]:
            mouse.move(*point, steps=4)
        mouse.up()
        self.wait_until_idle()
        return self


def get_page_position(locator, x, y):
    """Return the page coordinates at fractions `x` and `y` of the box of `locator`."""
    box = locator.bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]
