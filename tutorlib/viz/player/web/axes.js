// Panel layout, the mapping from data to canvas units, and ticks and labels.

const FONT_FAMILY = 'tutorlib, system-ui, "Segoe UI", "Noto Sans", "PingFang SC", sans-serif';
const FONT_SIZE = 14; // canvas units; the stage scales them to its CSS font size
const LINE_HEIGHT = 18;
const MAX_LABEL_LINES = 3;
// A line may break after a space or an East Asian character, but not before punctuation.
const TEXT_TOKEN = /(?:[\u2e80-\uffef]|[^\s\u2e80-\uffef]+)[，。；：、？！）]*\s*/g;

const formatFont = (size = FONT_SIZE, weight = 400) => `${weight} ${size}px ${FONT_FAMILY}`;
const TITLE_FONT = formatFont(FONT_SIZE, 600);

/** Return `text`, truncated with an ellipsis if it exceeds `maxWidth` in `context.font`. */
function truncateText(context, text, maxWidth) {
  if (context.measureText(text).width <= maxWidth) return text;
  const characters = [...text].slice(0, 200);
  while (characters.length > 1 && context.measureText(`${characters.join("")}…`).width > maxWidth) characters.pop();
  return `${characters.join("")}…`;
}

/** Break `text` into at most MAX_LABEL_LINES lines of `maxWidth`. */
function wrapText(context, text, maxWidth) {
  const lines = [];
  for (const paragraph of text ? text.split("\n") : []) {
    lines.push("");
    for (const token of paragraph.match(TEXT_TOKEN) ?? []) {
      const overflows = context.measureText(lines.at(-1) + token.trimEnd()).width > maxWidth;
      if (lines.at(-1) && overflows && lines.length < MAX_LABEL_LINES) lines.push("");
      lines[lines.length - 1] += token;
    }
  }
  return lines.map((line) => truncateText(context, line.trimEnd(), maxWidth));
}

/** Return the number of panels per row. A narrow player stacks them. */
function countColumns({ panels, columns }, isNarrow) {
  if (isNarrow) return panels.length > 3 ? 2 : 1;
  return Math.min(columns || panels.length, panels.length);
}

/** Return a box per panel: weighted by `panel.width` in one row, equal in a grid. */
function computeCells(frame, { width, height, isNarrow }) {
  const columnCount = countColumns(frame, isNarrow);
  const rowCount = Math.ceil(frame.panels.length / columnCount);
  const weights = frame.panels.map((panel) => (rowCount === 1 ? panel.width : 1));
  const unit = width / weights.slice(0, columnCount).reduce((a, b) => a + b);
  let right = 0;
  return weights.map((weight, index) => {
    const x = index % columnCount ? right : 0;
    right = x + weight * unit;
    return { x, y: (Math.floor(index / columnCount) * height) / rowCount, w: right - x, h: height / rowCount };
  });
}

/** Return a view for each panel of `frame`. Titles in one row get equal height. */
function computeViews(context, frame, size) {
  const cells = computeCells(frame, size);
  context.font = TITLE_FONT;
  const titles = frame.panels.map(({ title }, index) => wrapText(context, title, cells[index].w - 10));
  context.font = formatFont();
  return frame.panels.map((panel, index) => {
    const lineCounts = titles.map((lines, other) => (cells[other].y === cells[index].y ? lines.length : 0));
    return { ...computeView(context, panel, cells[index], Math.max(...lineCounts)), title: titles[index] };
  });
}

/** Return the plot area of `panel` in `cell`, with its labels and coordinate transforms. */
function computeView(context, panel, cell, titleLineCount) {
  const [[x0, x1], [y0, y1]] = [panel.xlim, panel.ylim];
  const top = 7 + LINE_HEIGHT * titleLineCount;
  const ylabel = wrapText(context, panel.ylabel, cell.h - top - 8);
  const tickWidths = computeTicks(panel.yticks, y0, y1, cell.h / 45).map(([, text]) => context.measureText(text).width);
  const tickWidth = Math.max(Array.isArray(panel.yticks) ? 0 : 28, ...tickWidths);
  const left = 8 + Math.min(tickWidth, cell.w / 2.5) + LINE_HEIGHT * ylabel.length;
  const xlabel = wrapText(context, panel.xlabel, cell.w - 8);
  const tickHeight = panel.xticks?.length === 0 ? 0 : LINE_HEIGHT;
  const bottom = 5 + tickHeight + LINE_HEIGHT * xlabel.length;
  let [x, w, h] = [cell.x + left, Math.max(cell.w - left - 8, 1), Math.max(cell.h - top - bottom, 1)];
  let [scaleX, scaleY] = [w / (x1 - x0), h / (y1 - y0)];
  if (panel.equal) {
    const scale = Math.min(Math.abs(scaleX), Math.abs(scaleY));
    [scaleX, scaleY] = [Math.sign(scaleX) * scale, Math.sign(scaleY) * scale];
    if (panel.hasMatrix) {
      x += (w - scaleX * (x1 - x0)) / 2;
      [w, h] = [scaleX * (x1 - x0), scaleY * (y1 - y0)];
    }
  }
  const y = cell.y + top;
  const [dataX, dataY, centerX, centerY] = [(x0 + x1) / 2, (y0 + y1) / 2, x + w / 2, y + h / 2];
  return {
    ...{ x, y, w, h, scaleX, scaleY, cell, xlabel, ylabel, tickHeight, left },
    dotScale: clamp(Math.min(w, h) / 330, 0.55, 1.5),
    toCanvasX: (value) => centerX + (value - dataX) * scaleX,
    toCanvasY: (value) => centerY - (value - dataY) * scaleY,
    toData: (u, v) => [dataX + (u - centerX) / scaleX, dataY - (v - centerY) / scaleY],
    contains: (u, v) => u >= x && u <= x + w && v >= y && v <= y + h,
  };
}

/** Return [value, label] pairs: `ticks` if explicit, else about `count` round values from `a` to `b`. */
function computeTicks(ticks, a, b, count) {
  if (Array.isArray(ticks)) return ticks;
  const [low, high] = [Math.min(a, b), Math.max(a, b)];
  const minStep = (high - low) / Math.max(count, 2.5);
  const power = 10 ** Math.floor(Math.log10(minStep));
  let step = power * ([1, 2, 5].find((factor) => factor * power >= minStep * 0.9) ?? 10);
  if (ticks === "whole") step = Math.max(step, 1);
  const result = [];
  for (let i = Math.ceil(low / step); i * step <= high && result.length < 40; i++) {
    const value = Number((i * step).toPrecision(14));
    const isExtreme = value && (Math.abs(value) >= 1e5 || Math.abs(value) < 1e-3);
    const formats = [...(isExtreme ? [value.toExponential().replace("+", "")] : []), String(value)];
    result.push([value, findMinimum(formats, (text) => text.length).replace(/^-/, "−")]);
  }
  return result;
}

/** Draw the grid, border, ticks and labels of `panel`. Overlapping tick labels are omitted. */
function drawAxes({ context, theme }, view, panel) {
  const { x, y, w, h, cell } = view;
  const [[x0, y0], [x1, y1]] = [view.toData(x, y + h), view.toData(x + w, y)];
  const grid = new Path2D();
  Object.assign(context, { fillStyle: theme.muted, font: formatFont(), lineWidth: 1 });
  Object.assign(context, { textAlign: "center", textBaseline: "top" });
  const drawnRanges = [];
  for (const [value, text] of computeTicks(panel.xticks, x0, x1, w / 62)) {
    const [u, halfWidth] = [view.toCanvasX(value), context.measureText(text).width / 2];
    if (!view.contains(u, y)) continue;
    grid.moveTo(Math.round(u) + 0.5, y);
    grid.lineTo(Math.round(u) + 0.5, y + h);
    if (drawnRanges.some(([start, end]) => u - halfWidth < end + 2 && u + halfWidth > start - 2)) continue;
    context.fillText(text, clamp(u, cell.x + halfWidth, cell.x + cell.w - halfWidth), y + h + 5);
    drawnRanges.push([u - halfWidth, u + halfWidth]);
  }
  Object.assign(context, { textAlign: "right", textBaseline: "middle" });
  let previousV = -Infinity;
  for (const [value, text] of computeTicks(panel.yticks, y0, y1, h / 50)) {
    const v = view.toCanvasY(value);
    if (!view.contains(x, v)) continue;
    grid.moveTo(x, Math.round(v) + 0.5);
    grid.lineTo(x + w, Math.round(v) + 0.5);
    if (Math.abs(v - previousV) < FONT_SIZE - 2) continue;
    context.fillText(Array.isArray(panel.yticks) ? truncateText(context, text, cell.w / 2.5) : text, x - 4, v);
    previousV = v;
  }
  context.strokeStyle = theme.grid;
  if (!panel.hasMatrix) context.stroke(grid);
  Object.assign(context, { strokeStyle: theme.getColor(PLAIN), globalAlpha: 0.6 });
  context.strokeRect(Math.round(x) - 0.5, Math.round(y) - 0.5, Math.round(w) + 1, Math.round(h) + 1);
  context.globalAlpha = 1;
  drawLabels(context, theme, view);
}

/** Draw the axis labels and the title of `view`, shifted if necessary to stay in its cell. */
function drawLabels(context, theme, { x, y, w, h, cell, xlabel, ylabel, title, tickHeight, left }) {
  const fitCenter = (line, center, start, length) => {
    const halfWidth = context.measureText(line).width / 2 + 2;
    return clamp(center, start + halfWidth, start + length - halfWidth);
  };
  Object.assign(context, { textAlign: "center", textBaseline: "middle" });
  xlabel.forEach((line, index) => {
    context.fillText(line, fitCenter(line, x + w / 2, cell.x, cell.w), y + h + tickHeight + 13 + LINE_HEIGHT * index);
  });
  context.save();
  context.rotate(-Math.PI / 2);
  ylabel.forEach((line, index) => {
    context.fillText(line, -fitCenter(line, y + h / 2, cell.y, cell.h), x - left + 10 + LINE_HEIGHT * index);
  });
  context.restore();
  Object.assign(context, { textAlign: "left", fillStyle: theme.getColor(INK), font: TITLE_FONT });
  const titleWidth = Math.max(0, ...title.map((line) => context.measureText(line).width));
  const titleX = clamp(cell.x + cell.w - 4 - titleWidth, cell.x + 4, x);
  title.toReversed().forEach((line, index) => context.fillText(line, titleX, y - 12 - LINE_HEIGHT * index));
}
