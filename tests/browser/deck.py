"""Give a lecture with the clicker's keys alone, in either deck."""

SLIDE_STATE = """() => {
    const deck = document.querySelector(".tutorlib-deck");
    const stage = deck.querySelector(".stage.current");
    const count = (selector) => stage.querySelectorAll(selector).length;
    const players = [...stage.querySelectorAll(".tutorlib-player")];
    const getLastKeyStep = (player) => player.dataset.keySteps.split(",").at(-1);
    return {
        index: Number(deck.dataset.slide),
        hidden: count(".concealed, .prose details:not([open]), .explanation[hidden]"),
        unfinished: players.filter((p) => p.dataset.step !== getLastKeyStep(p)).length,
        players: players.length,
        scrollTop: stage.scrollTop,
        steps: players.map((player) => player.dataset.step),
    };
}"""
# The text of the current slide that is drawn under 18 px, or outside the slide.
LAYOUT_FAULTS = """() => {
    const stage = document.querySelector(".stage.current");
    const walker = document.createTreeWalker(stage, NodeFilter.SHOW_TEXT);
    const faults = new Set();
    while (walker.nextNode()) {
        const element = walker.currentNode.parentElement;
        const isExempt = element.closest("math, mjx-container, sub, sup");
        if (isExempt || !walker.currentNode.data.trim() || !element.checkVisibility()) continue;
        if (parseFloat(getComputedStyle(element).fontSize) < 17.9) {
            faults.add(`small text in ${element.tagName}.${element.className}`);
        }
    }
    for (const image of stage.querySelectorAll("img[data-min-font-size]")) {
        const scale = Math.min(
            image.clientWidth / image.getAttribute("width"),
            image.clientHeight / image.getAttribute("height"),
        );
        if (image.checkVisibility() && scale * image.dataset.minFontSize < 17.9) {
            faults.add("small text in a still");
        }
    }
    if (stage.scrollHeight > stage.clientHeight + 1) faults.add("overflow");
    return [...faults].map((fault) => `${fault}: ${stage.innerText.slice(0, 40)}`);
}"""
MAX_KEY_STEPS = 14
WAIT_FOR_FRAME = "new Promise(requestAnimationFrame)"


def get_slide_state(page):
    page.wait_for_function(
        "!document.querySelector('.stage.current .tutorlib-player:not([data-step])')"
    )
    return page.evaluate(SLIDE_STATE)


def give_lecture(page, on_slide=lambda index: None):
    """Press PageDown from the first slide to the last; return the players stepped.

    Everything on a slide must have been revealed and stepped before it is left.
    """
    slide_count = page.locator(".tutorlib-deck .stage").count()
    state, faults, stepped_count, press_count = get_slide_state(page), {}, 0, 0
    assert state["index"] == 0
    while True:
        if not state["hidden"] and not state["unfinished"]:
            if found := page.evaluate(LAYOUT_FAULTS):
                faults[state["index"] + 1] = found
            on_slide(state["index"])
            if state["index"] == slide_count - 1:
                break
        page.keyboard.press("PageDown")
        if state["players"]:
            page.evaluate(WAIT_FOR_FRAME)
        previous, state = state, get_slide_state(page)
        assert state != previous, f"PageDown changed nothing: {state}"
        if state["index"] == previous["index"]:
            press_count += 1
            assert press_count <= MAX_KEY_STEPS * state["players"] + 8, state
        else:
            assert not previous["hidden"] and not previous["unfinished"], previous
            stepped_count += bool(press_count and previous["players"])
            press_count = 0
    assert not faults, faults
    return stepped_count
