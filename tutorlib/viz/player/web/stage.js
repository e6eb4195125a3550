// The canvas: its size and theme, and a cache of rendered frames.

const MAX_CACHED_FRAMES = 3; // the current, the next and the previous
const NARROW_WIDTH = 535; // CSS pixels; player.css has the same breakpoint

/** Return whether the nearest opaque background behind `node` is dark. */
function hasDarkBackground(node) {
  for (; node; node = node.parentElement) {
    const [r, g, b, alpha = 1] = getComputedStyle(node).backgroundColor.match(/[\d.]+/g) ?? [0, 0, 0, 0];
    if (alpha > 0.5) return 0.3 * r + 0.6 * g + 0.1 * b < 110;
  }
  return false;
}

function createTheme({ themes, shapes, cross, sizeLevels }, name) {
  const [hues, roles] = [themes[name].hues.split(" "), themes[name].roles.split(" ")];
  return {
    ...{ ...themes[name], name, sizeLevels, sprites: new Map() },
    getColor: (code) => (code < 0 ? roles[-code - 1] : hues[code % hues.length]),
    getShape: (code) => (code === NOISE ? cross : shapes[Math.max(code, 0) % shapes.length]),
  };
}

class Stage {
  views = []; // one for each panel of the frame last drawn
  minPixelRatio = 1;
  #cache = new Map(); // frame -> { bitmap, views }, least recently used first

  constructor() {
    this.canvas = createElement("canvas", "", "", { role: "img" });
    this.node = createElement("div", "tutorlib-stage");
    this.node.append(this.canvas);
    this.scratch = new OffscreenCanvas(1, 1);
  }

  /** Match the canvas to the device pixels of its box, and its text to the CSS font size. */
  resize(isNarrow) {
    const { clientWidth, clientHeight } = this.node;
    this.clearCache();
    if (!clientWidth || !clientHeight) return; // hidden
    const zoom = this.node.getBoundingClientRect().width / clientWidth || 1;
    const pixelRatio = Math.max(devicePixelRatio * zoom, this.minPixelRatio);
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.ceil(side * pixelRatio - 0.01));
    if (width !== this.canvas.width || height !== this.canvas.height) Object.assign(this.canvas, { width, height });
    this.unitSize = parseFloat(getComputedStyle(this.node).fontSize) / FONT_SIZE; // CSS pixels per canvas unit
    this.scale = pixelRatio * this.unitSize; // device pixels per canvas unit
    this.size = { width: clientWidth / this.unitSize, height: clientHeight / this.unitSize, isNarrow };
    this.minFontSize = this.node.closest(".tutorlib-deck") ? FONT_SIZE : FONT_SIZE / 2;
  }

  clearCache() {
    for (const { bitmap } of this.#cache.values()) bitmap.close();
    this.#cache.clear();
  }

  /** Return the position of a pointer event in canvas units. */
  locateEvent({ clientX, clientY }) {
    const box = this.node.getBoundingClientRect();
    const ratio = this.size.width / box.width;
    return [(clientX - box.left) * ratio, (clientY - box.top) * ratio];
  }

  /** Show `frame`, with the marks of `getOverlay(panelIndex)` on top of each panel. */
  drawFrame(frame, getOverlay) {
    if (!this.size) return;
    const { bitmap, views } = this.renderFrame(frame);
    this.views = views;
    const surface = this.#createSurface(this.canvas);
    surface.context.resetTransform();
    surface.context.drawImage(bitmap, 0, 0);
    surface.context.scale(this.scale, this.scale);
    views.forEach((view, index) => drawMarks(surface, view, getOverlay(index)));
  }

  /** Return the bitmap and the views of `frame`, from the cache if possible. */
  renderFrame(frame) {
    const rendered = this.#cache.get(frame) ?? this.#rasterizeFrame(frame);
    this.#cache.delete(frame);
    this.#cache.set(frame, rendered);
    if (this.#cache.size > MAX_CACHED_FRAMES) {
      const [[oldestFrame, { bitmap }]] = this.#cache;
      bitmap.close();
      this.#cache.delete(oldestFrame);
    }
    return rendered;
  }

  #rasterizeFrame(frame) {
    const canvas = new OffscreenCanvas(this.canvas.width, this.canvas.height);
    const surface = this.#createSurface(canvas);
    const { context } = surface;
    context.fillStyle = this.theme.background;
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.scale(this.scale, this.scale);
    const views = computeViews(context, frame, this.size);
    frame.panels.forEach((panel, index) => {
      drawAxes(surface, views[index], panel);
      drawMarks(surface, views[index], panel.marks);
    });
    return { bitmap: canvas.transferToImageBitmap(), views };
  }

  #createSurface(canvas) {
    const { theme, scale, scratch, minFontSize } = this;
    return { context: canvas.getContext("2d"), theme, scale, scratch, minFontSize };
  }
}

/** Return `frame` with its `glide` dots at `fraction` of the way from `previousFrame`. */
function interpolateFrame(previousFrame, frame, fraction) {
  const panels = frame.panels.map((panel, index) => {
    const previousMarks = previousFrame.panels[index]?.marks.filter((mark) => mark.glide) ?? [];
    const marks = panel.marks.map((mark) => {
      const from = mark.glide && previousMarks.shift()?.xy;
      if (!from || from.length !== mark.xy.length) return mark;
      return { ...mark, xy: mark.xy.map((to, i) => from[i] + (to - from[i]) * fraction) };
    });
    return { ...panel, marks };
  });
  return { ...frame, panels };
}
