// The player: shows one step of the backend's run, and changes it on keys and events.
// A backend (kernel.js or offline.js) provides the run and the controls, and applies changes.

const PLAYBACK_SECONDS = { minPerStep: 0.45, maxPerStep: 1.4, total: 30 };
const GLIDE_MILLISECONDS = 400;
const PREFETCH_DELAY_MILLISECONDS = 30; // so that the current step is painted first

class Player {
  step = 0;

  constructor(config, backend) {
    Object.assign(this, { config, backend, messages: config.messages });
    const attributes = { tabindex: 0, role: "group", "aria-label": this.messages.player, "data-lm-suppress-shortcuts": true };
    this.root = createElement("div", "tutorlib-player", "", attributes);
    this.stage = new Stage();
    this.pointer = new PointerController(this);
    this.controls = new ControlPanel(backend, this.messages);
    this.legend = new FixedHeightBox("tutorlib-legend", createLegendNodes);
    this.caption = new FixedHeightBox("tutorlib-caption", createCaptionNodes);
    this.caption.content.ariaLive = "polite";
    this.toolbar = new Toolbar(this);
    this.source = new SourcePane(this.messages);
    this.error = createElement("div", "tutorlib-error", "", { role: "alert" });
    this.notice = createElement("div", "tutorlib-notice", "", { role: "status" });
    this.stage.node.append(this.error, createElement("div", "tutorlib-busy", this.messages.busy));
    const [body, footer] = ["tutorlib-body", "tutorlib-footer"].map((className) => createElement("div", className));
    footer.append(this.caption.node, this.toolbar.node);
    body.append(this.controls.node, this.notice, this.stage.node, this.legend.node, footer, this.source.node);
    this.root.append(body);
    this.root.addEventListener("keydown", (event) => this.handleKeyDown(event));
    this.root.addEventListener("tutorlib-advance", (event) => this.handleAdvance(event));
    this.root.addEventListener("tutorlib-reset", () => this.rewind());
    this.root.addEventListener("focusin", () => this.schedulePrefetch());
  }

  get frame() {
    return this.run.frames[this.step];
  }

  get lastStep() {
    return this.run.frames.length - 1;
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  /** Show the backend's state. While a request is pending, controls keep the user's values. */
  synchronize() {
    const { run, resume, controls, error, isBusy, isDisconnected } = this.backend.state;
    const hasChanged = run !== this.run || isDisconnected !== this.isDisconnected;
    if (run !== this.run) this.openRun(run, resume);
    this.isDisconnected = isDisconnected;
    if (!isBusy) this.controls.showControls(controls);
    this.controls.node.disabled = isDisconnected;
    this.error.textContent = error;
    if (hasChanged) {
      const hasGestures = run.frames.some(({ panels }) => panels.some((p) => p.draw || p.marks.some((m) => m.drag)));
      this.notice.textContent = isDisconnected && (controls.length || hasGestures) ? this.messages.disconnected : "";
      this.root.classList.toggle("tutorlib-with-controls", !this.controls.node.hidden);
      this.caption.reserveSpace(run.frames.map((frame) => [this.getCaption(frame).join(" ")]));
      const getLabel = ([label, , , , hint]) => (hint ? `${label} ${hint} ···` : label);
      this.legend.reserveSpace(run.frames.map((frame) => this.getLegend(frame).map(getLabel)));
      this.refresh();
    }
    this.root.ariaBusy = isBusy || null;
  }

  /** Replace the run, and select the step that `resume` specifies (see session.py). */
  openRun(run, resume) {
    this.pause();
    const wasAtEnd = this.run && this.lastStep > 0 && this.step === this.lastStep;
    const same = wasAtEnd ? run.frames.length - 1 : Math.min(this.step, run.frames.length - 1);
    const steps = { start: run.start, same, result: this.step ? same : run.still };
    this.step = this.run ? steps[resume] : run.start;
    this.run = run;
    this.pointer.hovered = null;
    this.runCount = (this.runCount ?? -1) + 1;
    Object.assign(this.root.dataset, { steps: run.frames.length, keySteps: run.keySteps, run: this.runCount });
  }

  /** Return the caption of `frame`, with the hints of the available gestures, and its note. */
  getCaption({ caption, note, panels }) {
    const targets = panels.flatMap((panel) => [
      ...(this.backend.canDraw(panel) ? [panel] : []),
      ...panel.marks.filter((mark) => this.backend.canDrag(mark)),
    ]);
    const sentences = [caption, ...new Set(targets.map(({ hint }) => hint))].filter(Boolean);
    return [sentences.join(" ").replaceAll("。 ", "。"), note];
  }

  /** Return the legend of `frame`, with a hint on the entries of draggable marks. */
  getLegend({ legend, panels }) {
    const labels = panels.flatMap(({ marks }) => marks.filter((mark) => this.backend.canDrag(mark)).map(({ label }) => label));
    return legend.map((entry) => [...entry, labels.includes(entry[0]) ? this.messages.drag : ""]);
  }

  /** Adapt to the page's current theme, width and zoom, and redraw. */
  refresh() {
    const { root, stage, run } = this;
    const themeName = !this.isPrinting && hasDarkBackground(root.parentElement) ? "dark" : "light";
    if (themeName !== stage.theme?.name) {
      const { background, grid, muted, getColor } = (stage.theme = createTheme(this.config, themeName));
      const colors = { background, grid, muted, ink: getColor(INK), accent: getColor(ACCENT), primary: getColor(0) };
      for (const [name, color] of Object.entries(colors)) root.style.setProperty(`--tl-${name}`, color);
      root.dataset.theme = themeName;
    }
    const isNarrow = root.clientWidth > 0 && root.clientWidth <= NARROW_WIDTH;
    const hasSource = run.frames.some(({ highlight }) => highlight);
    this.showsSource = hasSource && (this.sourcePreference ?? (this.config.source && !isNarrow));
    Object.assign(this.toolbar.buttons.source, { hidden: !hasSource, ariaPressed: this.showsSource });
    root.classList.toggle("tutorlib-with-source", this.showsSource);
    const rowCounts = run.frames.map((frame) => Math.ceil(frame.panels.length / countColumns(frame, true)));
    root.style.setProperty("--tl-narrow-rows", Math.max(...rowCounts));
    stage.resize(isNarrow);
    this.showStep(this.step);
  }

  toggleSource() {
    this.sourcePreference = !this.showsSource;
    this.refresh();
  }

  paint(frame = this.frame) {
    cancelAnimationFrame(this.glideRequest);
    this.stage.drawFrame(frame, (panelIndex) => this.pointer.getOverlay(panelIndex));
    this.pointer.updateHandles(frame);
    this.root.dataset.hover = this.pointer.hovered?.text ?? "";
  }

  showStep(step) {
    this.step = step = clamp(step, 0, this.lastStep);
    const { frame, stage, run } = this;
    if (this.showsSource) {
      // A frame without a source line shows the nearest frame's function, with no highlight.
      const nearest = run.frames.slice(0, step).findLast((f) => f.highlight) ?? run.frames.find((f) => f.highlight);
      this.source.showLines(frame.highlight ?? { ...nearest.highlight, first: -1, last: -1 });
    }
    this.paint();
    this.legend.showContent(this.getLegend(frame), stage.theme);
    this.caption.showContent(this.getCaption(frame), stage.theme);
    stage.canvas.ariaLabel = frame.caption;
    this.toolbar.showStep(step, this.lastStep);
    this.root.dataset.step = step;
  }

  /** Render the adjacent steps in advance, so that a key press only copies a bitmap. */
  schedulePrefetch() {
    clearTimeout(this.prefetchTimer);
    this.prefetchTimer = setTimeout(() => {
      const adjacent = [this.step, this.step + 1, this.step - 1].map((step) => this.run.frames[step]);
      if (this.stage.size) for (const frame of adjacent.filter(Boolean)) this.stage.renderFrame(frame);
    }, PREFETCH_DELAY_MILLISECONDS);
  }

  /** Go to `step` at the user's request. */
  seek(step) {
    this.pause();
    this.hasUserStep = true;
    this.pointer.hovered = null;
    this.showStep(step);
    this.schedulePrefetch();
  }

  /** Return to the step at which the run opens. */
  rewind() {
    this.pause();
    this.hasUserStep = false;
    this.showStep(this.run.start);
  }

  /** Go to the next key step in `event.detail.direction` and cancel `event`, if there is one. */
  handleAdvance(event) {
    const { keySteps } = this.run;
    const step = event.detail.direction > 0 ? keySteps.find((s) => s > this.step) : keySteps.findLast((s) => s < this.step);
    if (step === undefined) return;
    event.preventDefault();
    this.seek(step);
  }

  handleKeyDown(event) {
    const steps = { ArrowLeft: this.step - 1, ArrowRight: this.step + 1, Home: 0, End: this.lastStep };
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || key.startsWith("Page")) return;
    const isNative = target.matches(".tutorlib-controls :is(input, select)") || ([" ", "Enter"].includes(key) && target.matches("button"));
    if (key === "Escape" || (key === "Enter" && event.shiftKey)) return;
    if (isNative) return event.stopPropagation();
    if (key in steps) this.seek(steps[key]);
    else if (key === " ") this.togglePlayback();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  togglePlayback() {
    if (this.playbackTimer) return this.pause();
    const { minPerStep, maxPerStep, total } = PLAYBACK_SECONDS;
    this.seek(this.step === this.lastStep ? 0 : this.step);
    this.toolbar.setIcon(this.toolbar.buttons.play, "pause");
    this.caption.content.ariaLive = "off"; // too fast for a screen reader
    const seconds = clamp(total / this.run.frames.length, minPerStep, maxPerStep);
    this.playbackTimer = setInterval(() => this.playNextStep(), 1000 * seconds);
    if (this.step > 0) this.playNextStep();
  }

  pause() {
    if (!this.playbackTimer) return;
    this.playbackTimer = clearInterval(this.playbackTimer);
    this.toolbar.setIcon(this.toolbar.buttons.play, "play");
    this.caption.content.ariaLive = "polite";
  }

  /** Advance during playback, which alone animates `glide` marks. */
  playNextStep() {
    const [previousFrame, startTime] = [this.frame, performance.now()];
    this.showStep(this.step + 1);
    if (this.step === this.lastStep) this.pause();
    const glides = previousFrame.panels.some(({ marks }) => marks.some((mark) => mark.glide));
    if (!glides || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const animate = () => {
      const progress = (performance.now() - startTime) / GLIDE_MILLISECONDS;
      if (progress >= 1) return this.paint();
      this.paint(interpolateFrame(previousFrame, this.frame, progress * (2 - progress)));
      this.glideRequest = requestAnimationFrame(animate);
    };
    animate();
  }

  /** Print in the light theme, at the run's `still` step unless the user has chosen one. */
  setPrinting(isPrinting) {
    this.isPrinting = isPrinting;
    this.stage.minPixelRatio = isPrinting ? 2 : 1;
    if (!this.hasUserStep) this.step = isPrinting ? this.run.still : this.run.start;
    this.refresh();
  }
}
