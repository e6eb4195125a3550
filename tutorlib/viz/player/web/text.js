// The legend, the caption and the source pane. Labels from data are inserted as text, never as HTML.

const MAX_PLACEHOLDERS = 6;

/** A box with the height of its longest content in the run, so that stepping never resizes it. */
class FixedHeightBox {
  #placeholders = [];

  constructor(className, createNodes) {
    this.createNodes = createNodes;
    this.content = createElement("div", className);
    this.node = createElement("div", `tutorlib-fixed-height ${className}-box`);
    this.node.append(this.content);
  }

  /** Stack invisible copies of the longest `contents`, each a list of strings, in the box.
      CSS generates their text, so searching and copying do not find it. */
  reserveSpace(contents) {
    const distinct = new Map(contents.map((texts) => [texts.join("    "), texts]));
    const longest = [...distinct].sort(([a], [b]) => b.length - a.length).slice(0, MAX_PLACEHOLDERS);
    for (const placeholder of this.#placeholders) placeholder.remove();
    this.#placeholders = longest.map(([, texts]) => {
      const placeholder = createElement("div", "tutorlib-placeholder", "", { "aria-hidden": true });
      placeholder.append(...texts.map((text) => createElement("span", "", "", { "data-text": text })));
      return placeholder;
    });
    this.node.prepend(...this.#placeholders);
    this.node.hidden = !longest[0][0].trim();
  }

  showContent(content, theme) {
    const key = JSON.stringify(content) + theme.name;
    if (key !== this.key) this.content.replaceChildren(...this.createNodes(content, theme));
    this.key = key;
  }
}

function createCaptionNodes([caption, note]) {
  return [caption, ...(note ? [" ", createElement("span", "tutorlib-note", note)] : [])];
}

function createLegendNodes(entries, theme) {
  return entries.map(([label, kind, color, isOutlined, hint]) => {
    const node = createElement("span", "tutorlib-legend-entry", label, hint ? { "data-hint": hint } : {});
    if (kind !== "none") node.prepend(createIcon("-9 -9 18 18", ...describeSymbol(kind, color, isOutlined, theme)));
    return node;
  });
}

/** Return the SVG tag and attributes of a legend symbol; the arguments are a LegendEntry's. */
function describeSymbol(kind, colorCode, isOutlined, theme) {
  const color = theme.getColor(colorCode);
  const stroke = { stroke: color, "stroke-width": 2, "stroke-dasharray": isOutlined ? "4 2.5" : "none" };
  if (kind === "line") return ["path", { d: "M-9 0H9", ...stroke }];
  if (kind === "area") return ["rect", { x: -8, y: -6, width: 16, height: 12, fill: color, "fill-opacity": 0.3, ...stroke }];
  const points = theme.getShape(kind === "ring" ? 0 : colorCode).map(([x, y]) => `${5.5 * x},${-5.5 * y}`).join(" ");
  if (isOutlined || kind === "ring") return ["polygon", { points, fill: "none", stroke: color, "stroke-width": 1.8 }];
  if (kind === "point") return ["polygon", { points, fill: color }];
  const fill = colorCode === INK ? theme.getColor(PLAIN) : color;
  return ["polygon", { points, fill, stroke: theme.getColor(INK), "stroke-width": 2 }];
}

class SourcePane {
  constructor(messages) {
    this.scroller = createElement("div", "tutorlib-code", "", { role: "region", "aria-label": messages.code });
    this.node = createElement("div", "tutorlib-code-box");
    this.node.append(this.scroller);
  }

  /** Show `lines`, and highlight and scroll to those from index `first` to `last`. */
  showLines({ lines, first, last }) {
    if (lines !== this.lines) this.scroller.replaceChildren(...lines.map(createSourceLine));
    this.lines = lines;
    const rows = [...this.scroller.children];
    rows.forEach((row, index) => row.classList.toggle("tutorlib-highlighted", index >= first && index <= last));
    if (!rows[last] || !this.scroller.clientHeight) return;
    const [top, bottom] = [rows[first].offsetTop, rows[last].offsetTop + rows[last].offsetHeight];
    const { scrollTop, clientHeight } = this.scroller;
    if (top < scrollTop || bottom > scrollTop + clientHeight) {
      this.scroller.scrollTop = Math.max((top + bottom - clientHeight) / 2, bottom - clientHeight + 4);
    }
  }
}

/** Return a row for `html`, which Pygments has escaped. A wrapped row gets a hanging indent. */
function createSourceLine(html) {
  const row = Object.assign(createElement("div"), { innerHTML: html });
  row.style.setProperty("--tl-spaces", row.textContent.search(/\S|$/));
  return row;
}
