// A deck of slides, for the exported site and for JupyterLab. It is a classic script,
// because a page opened from a file cannot import modules.
window.TutorlibDeck = class TutorlibDeck {
  static WIDTH = 1280;
  static HEIGHT = 720;
  static MIN_FONT_SIZE = 18;
  static MIN_IMAGE_HEIGHT = 200;
  static BOTTOM_PADDING = 26; // of a stage, as in deck.css
  static TEXT_SCALES = [1.35, 1.25, 1.12, 1];
  // What the clicker reveals or steps, in reading order.
  static STOPS = ".fragment, .prose details, .tutorlib-player, .tutorlib-question";
  static KEYS = {
    PageDown: "next", ArrowRight: "next", ArrowDown: "next", " ": "next",
    PageUp: "previous", ArrowLeft: "previous", ArrowUp: "previous",
    s: "skip", ".": "skip", b: "skip", // a clicker's third button sends "." or "b"
    n: "notes", f: "fullscreen", Home: "first", End: "last",
  };

  static getLabels(language) {
    return TUTORLIB_DECK_LABELS[language.slice(0, 2)] ?? TUTORLIB_DECK_LABELS.en;
  }

  // `cells` are elements with `data-slide-type`. `onChange(index)` follows each change of slide.
  constructor(cells, { language, onChange, onExit, extraKeys = {} }) {
    this.labels = TutorlibDeck.getLabels(language);
    this.root = this.createElement("div", "tutorlib-deck", document.body);
    Object.assign(this.root, { lang: language, tabIndex: -1 });
    this.slides = this.groupCells(cells);
    this.index = 0;
    this.onChange = onChange;
    this.keys = { ...TutorlibDeck.KEYS, ...extraKeys };
    this.notesWindow = new TutorlibNotesWindow(this);
    this.actions = {
      previous: () => this.advance(-1),
      next: () => this.advance(1),
      skip: () => this.skipRun(),
      first: () => this.showSlide(0),
      last: () => this.showSlide(Infinity),
      notes: () => this.notesWindow.open() || (this.message.value = this.labels.blocked),
      fullscreen: () =>
        document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen(),
      exit: () => onExit(this.index),
    };
    for (const stop of this.root.querySelectorAll(".tutorlib-question, .tutorlib-player")) {
      stop.dispatchEvent(new Event("tutorlib-reset")); // discard a rehearsal's answers and steps
    }
    this.createToolbar();
    this.listeners = new AbortController();
    const options = { capture: true, signal: this.listeners.signal };
    addEventListener("keydown", (event) => this.handleKey(event), options);
    addEventListener("resize", () => this.fitWindow(), options);
    this.root.addEventListener("click", (event) => this.followHeadingLink(event), options);
    document.fonts.addEventListener("loadingdone", () => this.fitSlide(this.stage), options);
    this.fitWindow();
    this.root.focus();
  }

  createElement(tag, className, parent) {
    return parent.appendChild(Object.assign(document.createElement(tag), { className }));
  }

  groupCells(cells) {
    const slides = [];
    let isHidden = false; // a cell that follows a fragment appears with it
    for (const cell of cells) {
      const type = cell.dataset.slideType;
      if (type === "slide" || type === "subslide" || !slides.length) {
        slides.push({ stage: this.createElement("section", "stage", this.root), notes: [] });
        isHidden = false;
      }
      const slide = slides.at(-1);
      cell.classList.add("cell");
      if (type === "notes") {
        slide.notes.push(cell);
        continue;
      }
      cell.classList.toggle("fragment", type === "fragment");
      isHidden ||= type === "fragment";
      cell.classList.toggle("concealed", isHidden);
      slide.stage.append(cell);
    }
    return slides;
  }

  createToolbar() {
    const toolbar = this.createElement("nav", "toolbar", this.root);
    this.message = this.createElement("output", "message", toolbar);
    const symbols = { previous: "←", next: "→" };
    for (const name of ["exit", "notes", "fullscreen", "skip", "previous", "next"]) {
      const button = this.createElement("button", name, toolbar);
      button.textContent = symbols[name] ?? this.labels[name];
      button.ariaLabel = this.labels[name];
      button.onclick = () => {
        this.root.focus();
        this.actions[name]();
      };
    }
    this.counter = this.createElement("output", "counter", toolbar);
  }

  get stage() {
    return this.slides[this.index].stage;
  }

  handleKey(event) {
    const action = this.keys[event.key] ?? this.keys[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    // A focused control keeps its own keys, but never the clicker's.
    const selector = event.key === " " ? "button, summary, " : "";
    const control = event.target.closest?.(`${selector}input, select, textarea, .tutorlib-player`);
    if (control && !event.key.startsWith("Page") && !/^[.bs]$/.test(event.key)) return;
    if (control?.matches("input[type=text], textarea") && event.key.length === 1) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    this.actions[action]();
  }

  // Show the slide with the heading that a clicked "#anchor" link refers to.
  followHeadingLink(event) {
    const href = event.target.closest("a")?.getAttribute("href");
    if (!href?.startsWith("#")) return;
    event.preventDefault();
    event.stopPropagation();
    const id = CSS.escape(decodeURIComponent(href.slice(1)));
    const heading = this.root.querySelector(`[id="${id}"], [data-jupyter-id="${id}"]`);
    if (heading) this.showSlide(this.findSlideIndex(heading));
  }

  // Return the index of the slide that has `element` on its stage or among its notes.
  findSlideIndex(element) {
    return this.slides.findIndex(({ stage, notes }) => stage.contains(element) || notes.includes(element));
  }

  showSlide(index) {
    if (this.stage.contains(document.fullscreenElement)) document.exitFullscreen();
    this.index = Math.min(Math.max(index, 0), this.slides.length - 1);
    for (const { stage } of this.slides) stage.classList.toggle("current", stage === this.stage);
    this.fitSlide(this.stage); // again, since formulas are typeset asynchronously
    this.root.dataset.slide = this.index;
    this.counter.value = `${this.index + 1} / ${this.slides.length}`;
    this.root.focus();
    this.onChange?.(this.index);
    this.notesWindow.update();
  }

  // Take one step in `direction` (1 or -1) on this slide, or else scroll it, or else change it.
  advance(direction) {
    const stops = [...this.stage.querySelectorAll(TutorlibDeck.STOPS)];
    if (direction < 0) stops.reverse();
    const stop = stops.find((each) => !this.isBeyondViewport(each, direction) && this.advanceStop(each, direction));
    if (!stop) return this.scrollStage(direction) || this.showSlide(this.index + direction);
    const fullscreen = document.fullscreenElement;
    if (this.stage.contains(fullscreen) && !fullscreen.contains(stop)) document.exitFullscreen();
    stop.scrollIntoView({ block: "nearest" });
  }

  // Return whether the stage must scroll in `direction` before `stop` is visible.
  isBeyondViewport(stop, direction) {
    if (!this.canScroll(direction)) return false;
    const box = (stop.matches(".fragment") ? stop.firstElementChild : stop)?.getBoundingClientRect();
    const viewport = this.stage.getBoundingClientRect();
    return Boolean(box) && (direction > 0 ? box.top >= viewport.bottom : box.bottom <= viewport.top);
  }

  canScroll(direction) {
    const { scrollTop, scrollHeight, clientHeight } = this.stage;
    return direction > 0 ? scrollHeight - clientHeight - scrollTop > TutorlibDeck.BOTTOM_PADDING : scrollTop > 1;
  }

  // Scroll a slide that overflows by most of its height in `direction`. Return whether it moved.
  scrollStage(direction) {
    if (!this.canScroll(direction)) return false;
    this.stage.scrollTop += 0.8 * direction * this.stage.clientHeight;
    return true;
  }

  // Return whether `stop` changed.
  advanceStop(stop, direction) {
    const isForward = direction > 0;
    if (stop.matches(".fragment")) {
      if (stop.matches(".concealed") !== isForward) return false;
      let cell = stop;
      do cell.classList.toggle("concealed", !isForward);
      while ((cell = cell.nextElementSibling) && !cell.matches(".fragment"));
      return true;
    }
    if (stop.closest(".concealed")) return false;
    if (stop.matches("details")) return stop.open !== isForward && ((stop.open = isForward), true);
    const options = { detail: { direction }, cancelable: true };
    return !stop.dispatchEvent(new CustomEvent("tutorlib-advance", options));
  }

  // Go to the end of the first unfinished run on this slide.
  skipRun() {
    const players = [...this.stage.querySelectorAll(".tutorlib-player")];
    const player = players.find((each) => this.advanceStop(each, 1));
    while (player && this.advanceStop(player, 1));
  }

  fitWindow() {
    const scale = Math.min(innerWidth / TutorlibDeck.WIDTH, innerHeight / TutorlibDeck.HEIGHT);
    this.root.style.setProperty("--scale", scale);
  }

  // A still shrinks to fit its slide, but not so far that its text becomes too small.
  limitShrinking(stage) {
    for (const source of stage.querySelectorAll("picture > source")) source.remove();
    for (const image of stage.querySelectorAll("img[data-min-font-size]")) {
      const scale = TutorlibDeck.MIN_FONT_SIZE / image.dataset.minFontSize;
      const box = image.closest(".output");
      if (box.querySelector(".tutorlib-player")) continue; // the still is its hidden fallback
      box.style.minHeight = `${Math.ceil(image.getAttribute("height") * scale)}px`;
    }
  }

  // Shrink the Markdown images of `stage` until it fits, down to MIN_IMAGE_HEIGHT.
  fitImages(stage) {
    if (!stage.querySelector(".prose img")) return;
    for (let height = TutorlibDeck.HEIGHT; height >= TutorlibDeck.MIN_IMAGE_HEIGHT; height -= 20) {
      stage.style.setProperty("--image-height", `${height}px`);
      if (stage.scrollHeight <= stage.clientHeight) return;
    }
  }

  isOverflowing(stage) {
    const boxes = [stage, ...stage.querySelectorAll(".code pre, .prose pre, .output, .output pre, table, math[display=block]")];
    const isWide = (box) => box.scrollWidth > box.clientWidth + 1 && !box.closest(".tutorlib-player");
    return boxes.some(isWide) || stage.scrollHeight > stage.clientHeight + 1;
  }

  // Enlarge a slide of text as far as it fits with its answers open. Return whether it fits.
  fitSlide(stage) {
    const closed = [...stage.querySelectorAll(".prose details:not([open])")];
    this.limitShrinking(stage);
    stage.classList.add("measured");
    const questions = [...stage.querySelectorAll(".tutorlib-question")];
    const revealed = questions.filter((question) => this.advanceStop(question, 1));
    for (const answer of closed) answer.open = true;
    this.fitImages(stage);
    const hasPicture = stage.querySelector("img, .tutorlib-standalone, .tutorlib-widget");
    const isFitting = (hasPicture ? [1] : TutorlibDeck.TEXT_SCALES).some((scale) => {
      stage.style.setProperty("--text-scale", scale);
      return !this.isOverflowing(stage);
    });
    for (const answer of closed) answer.open = false;
    for (const question of revealed) this.advanceStop(question, -1);
    stage.classList.remove("measured");
    return isFitting;
  }

  // Fit every slide, and list those that overflow.
  async fitSlides() {
    const loadingImages = [...this.root.querySelectorAll(".prose img")].filter((image) => !image.complete);
    await Promise.allSettled([document.fonts.ready, ...loadingImages.map((image) => image.decode())]);
    const numbers = this.slides.flatMap(({ stage }, index) => (this.fitSlide(stage) ? [] : index + 1));
    this.root.dataset.overflow = numbers.join(", ");
    if (numbers.length) this.message.value ||= this.labels.overflow + numbers.join(", ");
  }

  close() {
    this.listeners.abort();
    this.notesWindow.close();
    this.root.remove();
  }
};
