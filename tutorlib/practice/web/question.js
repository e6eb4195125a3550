// <tutorlib-question>: takes a choice, a number or a point, and replies to it.
const STORAGE_PREFIX = "tutorlib-answer:";
const memoryStorage = new Map(); // used where the browser denies local storage

function loadRecord(id) {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_PREFIX + id));
  } catch {
    return memoryStorage.get(id);
  }
}

function saveRecord(id, record) {
  try {
    localStorage.setItem(STORAGE_PREFIX + id, JSON.stringify(record));
  } catch {
    memoryStorage.set(id, record);
  }
  dispatchEvent(new Event("tutorlib-answer"));
}

function appendElement(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

// Make JupyterLab ignore keys pressed in `root`. Its command-mode shortcuts match the
// focused element itself, so the attribute has no effect on an ancestor.
function suppressShortcuts(root) {
  root.addEventListener("focusin", markShortcutTarget);
}

const markShortcutTarget = ({ target }) => (target.dataset.lmSuppressShortcuts = "true");

const getLetter = (index) => String.fromCharCode(65 + index);

// Return the status of `value` for `field`, and the reply to a known mistake.
function judgeValue(field, value) {
  const compare = (expected) => {
    if (field.kind === "number") return compareNumber(value, expected, field.tolerance);
    return (field.kind === "set" ? String(parseIndexSet(value)) === String(expected) : value === expected) && "equal";
  };
  if (field.kind === "set" && !parseIndexSet(value)) return { status: "invalid" };
  if (field.kind === "number" && Number.isNaN(parseNumber(value))) return { status: "invalid" };
  if (compare(field.answer) === "equal") return { status: "correct" };
  const mistake = field.mistakes.find((each) => compare(each.value) === "equal");
  if (!mistake && compare(field.answer) === "imprecise") return { status: "imprecise" };
  return { status: "incorrect", reply: mistake?.reply };
}

// A grid with equal scales, in which each point is a button.
function drawPoints(parent, { points, centers = [] }) {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => {
    const values = [...points, ...centers].map((point) => point[axis]);
    return [Math.floor(Math.min(...values)) - 1, Math.ceil(Math.max(...values)) + 1];
  });
  const plot = appendElement(parent, "div", "plot");
  plot.style.cssText = `--columns: ${right - left}; --rows: ${top - bottom}`;
  const appendAt = (tag, className, textContent, [x, y]) => {
    const element = appendElement(plot, tag, className, { textContent });
    element.style.left = `${(100 * (x - left)) / (right - left)}%`;
    element.style.top = `${(100 * (top - y)) / (top - bottom)}%`;
    return element;
  };
  const stride = Math.ceil(Math.max(right - left, top - bottom) / 10);
  for (let x = left; x <= right; x++) if (x % stride === 0) appendAt("span", "x-tick", x, [x, bottom]);
  for (let y = bottom; y <= top; y++) if (y % stride === 0) appendAt("span", "y-tick", y, [left, y]);
  for (const center of centers) appendAt("span", "center", "×", center);
  return points.map((point, index) => {
    const button = appendAt("button", "point", getLetter(index), point);
    button.ariaLabel = button.title = `${getLetter(index)} (${point.join(", ")})`;
    return button;
  });
}

class Question extends HTMLElement {
  connectedCallback() {
    if (!this.spec) this.build();
    this.listeners = new AbortController();
    const options = { signal: this.listeners.signal };
    addEventListener("tutorlib-answer", () => loadRecord(this.spec.id) || this.show({}), options);
  }

  disconnectedCallback() {
    this.listeners.abort();
  }

  build() {
    const { id, title, prompt, field, explanation, labels } = (this.spec = JSON.parse(this.dataset.spec));
    this.replaceChildren();
    suppressShortcuts(this);
    this.dataset.kind = field.kind;
    appendElement(this, "div", "title", { textContent: title });
    appendElement(this, "div", "prompt", { innerHTML: prompt });
    this.buildField(appendElement(this, "div", "field"));
    this.feedback = appendElement(this, "div", "feedback", { role: "status" });
    this.explanation = appendElement(this, "div", "explanation", { innerHTML: explanation });
    this.revealButton = appendElement(this, "button", "reveal", { textContent: labels.reveal });
    this.revealButton.onclick = () => this.commit({ ...loadRecord(id), isRevealed: true });
    // A deck reveals and hides the answer without recording anything.
    this.addEventListener("tutorlib-reset", () => this.show({}));
    this.addEventListener("tutorlib-advance", (event) => {
      const isRevealed = event.detail.direction > 0;
      if (isRevealed === !this.explanation.hidden) return;
      event.preventDefault();
      this.show({ isRevealed });
    });
    const record = loadRecord(id);
    this.show(record?.version === this.getVersion() ? record : {});
  }

  // A stored value is dropped once the question's answer or options have changed.
  getVersion() {
    const { kind, answer, options } = this.spec.field;
    return [kind, answer, options.length].join();
  }

  buildField(parent) {
    const { field, labels } = this.spec;
    this.buttons = field.options.map((innerHTML, index) => {
      const button = appendElement(parent, "button", "option");
      appendElement(button, "b", "", { textContent: getLetter(index) });
      appendElement(button, "span", "", { innerHTML });
      return button;
    });
    if (field.kind === "point") {
      this.buttons = drawPoints(parent, field);
      Object.assign(parent, { role: "group", ariaLabel: labels.pick });
    }
    for (const [index, button] of this.buttons.entries()) button.onclick = () => this.submit(index);
    if (field.kind !== "number") return;
    this.input = appendElement(parent, "input", "", { type: "text", ariaLabel: labels.answer, placeholder: labels.answer });
    const submit = () => this.submit(this.input.value);
    this.input.onkeydown = (event) => void (event.key === "Enter" && !event.isComposing && submit());
    appendElement(parent, "button", "submit", { textContent: labels.submit, onclick: submit });
  }

  submit(value) {
    const { status } = judgeValue(this.spec.field, value);
    if (status === "invalid" || status === "imprecise") return this.show({ value });
    const isFirstCorrect = loadRecord(this.spec.id)?.isFirstCorrect ?? status === "correct";
    this.commit({ value, isFirstCorrect, version: this.getVersion() });
  }

  commit(record) {
    saveRecord(this.spec.id, record);
    this.show(record);
  }

  show({ value, isRevealed = false }) {
    const { field, labels } = this.spec;
    const { status = "", reply = "" } = value === undefined ? {} : judgeValue(field, value);
    isRevealed ||= status === "correct";
    this.dataset.status = status;
    this.feedback.innerHTML = status ? `<b>${labels[status]}</b> ${reply}` : "";
    this.explanation.hidden = !isRevealed;
    this.revealButton.hidden = isRevealed || status !== "incorrect";
    for (const [index, button] of this.buttons.entries()) {
      const isAnswer = isRevealed && index === field.answer;
      button.dataset.mark = isAnswer ? "correct" : index === value ? "incorrect" : "";
      button.ariaPressed = index === value;
    }
    if (this.input) this.input.value = value ?? (isRevealed ? Number(field.answer.toPrecision(4)) : "");
  }
}
customElements.define("tutorlib-question", Question);
