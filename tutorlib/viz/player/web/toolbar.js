// The playback buttons, the step slider, and the source and full-screen buttons.

const ICON_PATHS = {
  back: "M6 5h2.5v14H6zM19 5v14l-10-7z",
  forward: "M18 5h-2.5v14H18zM5 5v14l10-7z",
  play: "M8 4.5v15l12-7.5z",
  pause: "M6.5 5h4v14h-4zM13.5 5h4v14h-4z",
  source: "M8.5 6 2.5 12l6 6 1.5-1.5L5.5 12 10 7.5zM15.5 6l6 6-6 6-1.5-1.5 4.5-4.5L14 7.5z",
  fullscreen: "M4 4h6v2H6v4H4zM20 4v6h-2V6h-4V4zM4 20v-6h2v4h4v2zM20 20h-6v-2h4v-4h2z",
};

class Toolbar {
  buttons = {};

  constructor(player) {
    this.player = player;
    this.slider = createElement("input", "", "", { type: "range", min: 0, "aria-label": player.messages.step });
    this.slider.oninput = () => player.seek(this.slider.valueAsNumber);
    this.counter = createElement("span", "tutorlib-counter");
    this.node = createElement("div", "tutorlib-toolbar");
    this.node.append(
      this.#createButton("back", () => player.seek(player.step - 1)),
      this.#createButton("play", () => player.togglePlayback()),
      this.#createButton("forward", () => player.seek(player.step + 1)),
      this.slider,
      this.counter,
      this.#createButton("source", () => player.toggleSource()),
      this.#createButton("fullscreen", () =>
        document.fullscreenElement === player.root ? document.exitFullscreen() : player.root.requestFullscreen(),
      ),
    );
    this.buttons.fullscreen.hidden = !document.fullscreenEnabled;
  }

  showStep(step, lastStep) {
    setRangeValue(this.slider, step, lastStep);
    this.slider.ariaValueText = this.counter.textContent = `${step + 1} / ${lastStep + 1}`;
    this.buttons.back.ariaDisabled = step === 0;
    this.buttons.forward.ariaDisabled = step === lastStep;
  }

  /** Give `button` the icon and the label called `name`. */
  setIcon(button, name) {
    button.replaceChildren(createIcon("0 0 24 24", "path", { d: ICON_PATHS[name] }));
    button.title = button.ariaLabel = this.player.messages[name];
  }

  #createButton(name, action) {
    const button = (this.buttons[name] = createElement("button", `tutorlib-${name}-button`));
    this.setIcon(button, name);
    button.onclick = (event) => {
      action();
      if (event.detail) this.player.focus(); // after a mouse click, keys go to the player
    };
    return button;
  }
}
