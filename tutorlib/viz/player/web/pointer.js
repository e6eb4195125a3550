// Dragging handles, drawing points and hovering. The first two send requests to the backend.

const ARROW_DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MAX_HANDLES = 400;
const BRUSH = { spacing: 3, jitter: 6 }; // canvas units

class PointerController {
  handles = []; // in the order of their buttons
  gesture = null; // the drag or stroke in progress
  hovered = null;

  constructor(player) {
    Object.assign(this, { player, backend: player.backend, stage: player.stage });
    this.layer = createElement("div", "tutorlib-handles");
    const { node } = this.stage;
    node.append(this.layer);
    node.addEventListener("pointerdown", (event) => this.handlePointerDown(event));
    node.addEventListener("pointermove", (event) => this.handlePointerMove(event));
    for (const type of ["pointerup", "pointercancel"]) node.addEventListener(type, () => this.endGesture());
    node.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.updateHover([-1, -1]));
    this.layer.addEventListener("keydown", (event) => this.handleKeyDown(event));
    this.layer.addEventListener("keyup", (event) => ARROW_DIRECTIONS[event.key] && this.endGesture());
  }

  /** Position a button over each draggable item of `frame`, for touch, keys and screen readers. */
  updateHandles(frame) {
    const { views, unitSize, node } = this.stage;
    if (!views.length) return;
    node.classList.toggle("tutorlib-drawable", frame.panels.some((panel) => this.backend.canDraw(panel)));
    const listPanelHandles = ({ marks }, panel) =>
      marks.flatMap((mark, index) => (this.backend.canDrag(mark) ? listHandles(mark, views[panel], panel, index) : []));
    this.handles = frame.panels.flatMap(listPanelHandles).slice(0, MAX_HANDLES);
    const buttons = this.layer.children;
    while (buttons.length > this.handles.length) {
      if (buttons[buttons.length - 1] === document.activeElement) this.player.focus();
      this.layer.lastChild.remove();
    }
    while (buttons.length < this.handles.length) {
      const label = this.player.messages.handle.replace("{number}", buttons.length + 1);
      this.layer.append(createElement("button", "tutorlib-handle", "", { "aria-label": label, title: label }));
    }
    this.handles.forEach(({ position: [x, y], axis }, index) => {
      Object.assign(buttons[index].style, { left: `${x * unitSize}px`, top: `${y * unitSize}px` });
      buttons[index].dataset.axis = axis ?? "";
    });
  }

  /** Return the handle that `event` targets, or the rule that passes near (x, y). */
  findHandle(event, [x, y]) {
    const isNearRule = ({ position, axis, view }) =>
      axis && view.contains(x, y) && Math.abs(axis === "y" ? y - position[1] : x - position[0]) < 9;
    return this.handles[[...this.layer.children].indexOf(event.target)] ?? this.handles.find(isNearRule);
  }

  startGesture(properties) {
    this.player.pause();
    this.hovered = null;
    this.gesture = { id: Math.random(), step: this.player.step, ...properties };
  }

  endGesture() {
    if (!this.gesture) return;
    this.gesture = null;
    this.player.paint();
  }

  handlePointerDown(event) {
    if (event.button) return;
    const [x, y] = this.stage.locateEvent(event);
    const handle = this.findHandle(event, [x, y]);
    const panel = this.stage.views.findIndex((view) => view.contains(x, y));
    if (handle) {
      this.startGesture({ ...handle, offset: [handle.position[0] - x, handle.position[1] - y] });
    } else if (panel >= 0 && this.backend.canDraw(this.player.frame.panels[panel])) {
      this.startGesture({ panel, view: this.stage.views[panel], points: [], sentCount: 0 });
      this.extendStroke([x, y]);
    } else return this.updateHover([x, y]);
    this.stage.node.setPointerCapture(event.pointerId);
    event.preventDefault();
    this.player.focus();
  }

  handlePointerMove(event) {
    const [x, y] = this.stage.locateEvent(event);
    const { offset, points } = this.gesture ?? {};
    if (points) return this.extendStroke([x, y]);
    if (offset) return this.dragTo(x + offset[0], y + offset[1]);
    this.stage.node.style.cursor = { x: "ew-resize", y: "ns-resize" }[this.findHandle(event, [x, y])?.axis] ?? "";
    this.updateHover([x, y]);
  }

  handleKeyDown(event) {
    const direction = ARROW_DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    event.stopPropagation();
    if (!this.gesture) this.startGesture(this.findHandle(event, [-1, -1]));
    const { axis, position } = this.gesture;
    // The sign of the movement in data units, with which a rule can advance to its next precomputed value.
    this.gesture.direction = { x: direction[0], y: -direction[1] }[axis];
    this.dragTo(position[0] + 10 * direction[0], position[1] + 10 * direction[1]);
  }

  dragTo(x, y) {
    const { view } = this.gesture;
    this.gesture.position = [clamp(x, view.x, view.x + view.w), clamp(y, view.y, view.y + view.h)];
    this.submitGesture();
  }

  /** Add points up to `target`: exactly there for a click, and with jitter along a stroke. */
  extendStroke(target) {
    const { view, points, position = target } = this.gesture;
    const length = Math.hypot(target[0] - position[0], target[1] - position[1]);
    const count = points.length ? Math.floor(length / BRUSH.spacing) : 1;
    if (!count) return;
    const sampleJitter = () => (points.length ? 2 * BRUSH.jitter * (Math.random() + Math.random() - 1) : 0);
    for (let i = 1; i <= count; i++) {
      const point = position.map((start, axis) => start + ((target[axis] - start) * i) / count + sampleJitter());
      if (view.contains(...point)) points.push(view.toData(...point));
    }
    this.gesture.position = target;
    this.submitGesture();
  }

  submitGesture() {
    this.backend.applyGesture(this.gesture, this.player);
    this.player.paint();
  }

  updateHover([x, y]) {
    const panel = this.stage.views.findIndex((view) => view.contains(x, y));
    const view = this.stage.views[panel];
    const mark = this.player.frame.panels[panel]?.marks.find(({ hover }) => hover);
    const index = mark ? findHoveredDot(mark, view, x, y) : -1;
    if (index === (this.hovered?.index ?? -1)) return;
    this.hovered = index < 0 ? null : { panel, index, ...buildNeighborhood(mark, index, view, this.player.messages) };
    this.player.paint();
  }

  /** Return the marks that follow the pointer in panel `panelIndex`, ahead of the backend's reply. */
  getOverlay(panelIndex) {
    if (this.hovered?.panel === panelIndex) return this.hovered.marks;
    const { panel, view, position, axis, points } = this.gesture ?? {};
    if (panel !== panelIndex || !position) return [];
    if (points) return [{ ...OVERLAY_DOTS, xy: points.flat(), style: "point", color: INK, radius: 2.5 }];
    const xy = this.stage.views[panel].toData(...position);
    if (axis) return [{ ...OVERLAY_LINE, kind: "Rule", [axis]: xy[+(axis === "y")], text: "", alpha: 0.4 }];
    return [{ ...OVERLAY_DOTS, xy, radius: 18 / view.dotScale }];
  }
}

/** Return the handles of the draggable `mark`, which is at `markIndex` in panel index `panel`. */
function listHandles(mark, view, panel, markIndex) {
  const common = { mark, view, panel, markIndex };
  if (mark.kind !== "Rule") {
    const createHandle = (_, index) => ({ ...common, index, position: toCanvas(view, mark.xy, index) });
    return Array.from({ length: mark.xy.length / 2 }, createHandle).filter(({ position }) => view.contains(...position));
  }
  if (mark.y != null) {
    return [{ ...common, axis: "y", position: [view.x + 24, clamp(view.toCanvasY(mark.y), view.y, view.y + view.h)] }];
  }
  return [{ ...common, axis: "x", position: [clamp(view.toCanvasX(mark.x), view.x, view.x + view.w), view.y + view.h - 24] }];
}

/** Return the data coordinate to which the rule of `gesture` has been dragged. */
const getDraggedValue = ({ view, position, axis }) => view.toData(...position)[+(axis === "y")];
