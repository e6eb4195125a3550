// Draw each mark on a canvas. artists.py does the same with matplotlib.

const ANCHORS = {
  center: [0, 0, "center", "middle"],
  above: [0, -9, "center", "bottom"],
  below: [0, 10, "center", "top"],
  left: [-10, 0, "right", "middle"],
  right: [10, 0, "left", "middle"],
};

/** Stroke and fill `count` shapes, each added by `addPath(i)`. Equal styles are batched. */
function drawShapes({ context, theme }, mark, count, addPath) {
  const [getColor, getAlpha] = [createAccessor(mark.color), createAccessor(mark.alpha, 255)];
  const lineWidth = 2 * (mark.width ?? 0);
  Object.assign(context, { lineWidth, lineJoin: "round", lineCap: mark.dashed ? "butt" : "round" });
  context.setLineDash(mark.dashed ? [Math.max(3.5 * lineWidth, 5), Math.max(2.5 * lineWidth, 4)] : []);
  const batchSize = mark.fill && mark.fill < 1 ? 1 : 40; // translucent fills must accumulate
  for (let i = 0, first; (first = i) < count; ) {
    const [color, alpha] = [getColor(i), getAlpha(i)];
    context.beginPath();
    do if (alpha) addPath(i);
    while (++i < count && i - first < batchSize && getColor(i) === color && getAlpha(i) === alpha);
    context.fillStyle = context.strokeStyle = theme.getColor(color);
    context.globalAlpha = alpha * (mark.fill ?? 0);
    if (mark.fill) context.fill();
    context.globalAlpha = alpha;
    if (lineWidth) context.stroke();
  }
}

/** Draw `text` with a halo, at `size` times FONT_SIZE. The fourth argument is as in ANCHORS. */
function drawLabel({ context, theme }, text, [x, y], [dx, dy, textAlign, textBaseline], color, size = 1) {
  Object.assign(context, { textAlign, textBaseline, font: formatFont(FONT_SIZE * size, 500), lineJoin: "round" });
  Object.assign(context, { strokeStyle: theme.background, lineWidth: 4, fillStyle: theme.getColor(color) });
  context.setLineDash([]);
  const lines = text.split("\n");
  const linesAbove = { top: 0, middle: 0.5, bottom: 1 }[textBaseline] * (lines.length - 1);
  lines.forEach((line, i) => {
    const position = [x + dx, y + dy + (i - linesAbove) * LINE_HEIGHT * size];
    context.strokeText(line, ...position);
    context.fillText(line, ...position);
  });
}

function drawSegments(surface, view, mark) {
  const { context } = surface;
  const getEndpoints = (i) => [...toCanvas(view, mark.start, i), ...toCanvas(view, mark.end, i)];
  drawShapes(surface, mark, mark.start.length / 2, (i) => {
    const [x0, y0, x1, y1] = getEndpoints(i);
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
  });
  if (!mark.arrow) return;
  drawShapes(surface, { ...mark, fill: 1, dashed: false }, mark.start.length / 2, (i) => {
    const [x0, y0, x1, y1] = getEndpoints(i);
    const direction = Math.atan2(y1 - y0, x1 - x0);
    const headLength = Math.min(7 + 3 * mark.width, Math.hypot(x1 - x0, y1 - y0) / 2);
    context.moveTo(x1, y1);
    for (const angle of [direction - 0.4, direction + 0.4]) {
      context.lineTo(x1 - headLength * Math.cos(angle), y1 - headLength * Math.sin(angle));
    }
    context.closePath();
  });
}

function drawCurve(surface, view, mark) {
  drawShapes(surface, mark, 1, () => {
    for (let i = 0, isConnected = false; i < mark.xy.length / 2; i++) {
      const [x, y] = toCanvas(view, mark.xy, i);
      surface.context[isConnected ? "lineTo" : "moveTo"](x, y); // both ignore NaN
      isConnected = Number.isFinite(x + y);
    }
  });
}

function drawCircles(surface, view, mark) {
  const getRadius = createAccessor(mark.radius);
  drawShapes(surface, mark, mark.centers.length / 2, (i) => {
    const [x, y] = toCanvas(view, mark.centers, i);
    const [radiusX, radiusY] = [view.scaleX, view.scaleY].map((scale) => Math.abs(getRadius(i) * scale));
    surface.context.moveTo(x + radiusX, y);
    surface.context.ellipse(x, y, radiusX, radiusY, 0, 0, TAU);
  });
}

function drawRegions(surface, view, mark) {
  let total = 0;
  const ends = mark.vertexCounts.map((count) => (total += count));
  drawShapes(surface, mark, ends.length, (i) => {
    const start = ends[i - 1] ?? 0;
    for (let j = start; j < ends[i]; j++) surface.context[j > start ? "lineTo" : "moveTo"](...toCanvas(view, mark.xy, j));
    surface.context.closePath();
  });
}

function drawBars(surface, view, mark) {
  const { context, scale } = surface;
  drawShapes(surface, { ...mark, fill: 1 }, mark.start.length / 2, (i) => {
    // Round to device pixels, at least one, so that thin bars have no seams or gaps.
    const corners = [...toCanvas(view, mark.start, i), ...toCanvas(view, mark.end, i)];
    const [x0, y0, x1, y1] = corners.map((value) => Math.round(value * scale) / scale);
    const [width, height] = [x1 - x0, y1 - y0].map((side) => Math.abs(side) || 1 / scale);
    context.rect(Math.min(x0, x1), Math.min(y0, y1), width, height);
  });
}

function drawRule(surface, view, mark) {
  const isHorizontal = mark.y != null;
  const [x, y] = isHorizontal ? [view.x + view.w, view.toCanvasY(mark.y)] : [view.toCanvasX(mark.x), view.y];
  drawShapes(surface, mark, 1, () => {
    surface.context.moveTo(x, y);
    surface.context.lineTo(...(isHorizontal ? [view.x, y] : [x, view.y + view.h]));
  });
  const isNearEdge = isHorizontal ? y < view.y + 24 : x > view.x + view.w * 0.7;
  const anchor = isHorizontal
    ? [-6, isNearEdge ? 6 : -5, "right", isNearEdge ? "top" : "bottom"]
    : [isNearEdge ? -6 : 6, 6, isNearEdge ? "right" : "left", "top"];
  drawLabel(surface, mark.text, [x, y], anchor, mark.color);
}

function drawText(surface, view, mark) {
  const [getColor, getAlpha] = [createAccessor(mark.color), createAccessor(mark.alpha, 255)];
  mark.text.forEach((text, i) => {
    surface.context.globalAlpha = getAlpha(i);
    drawLabel(surface, text, toCanvas(view, mark.xy, i), ANCHORS[mark.side], getColor(i), Math.max(mark.size, 1));
  });
}

function drawMatrix(surface, view, { shape, shades, text, emphasis }) {
  const { context, theme } = surface;
  const [rowCount, columnCount, imageHeight, imageWidth] = shape;
  if (!shades.length) return;
  const image = new ImageData(imageWidth, imageHeight);
  const hues = [0, 1].map((color) => [1, 3, 5].map((i) => parseInt(theme.getColor(color).slice(i, i + 2), 16)));
  shades.forEach((shade, i) => {
    image.data.set(hues[+(shade < 0)], 4 * i);
    image.data[4 * i + 3] = 2 * Math.abs(shade);
  });
  const [x, y, cellWidth, cellHeight] = [view.toCanvasX(-0.5), view.toCanvasY(-0.5), view.scaleX, -view.scaleY];
  compositeImage(surface, image, x, y, cellWidth * columnCount, cellHeight * rowCount);
  if (text) drawCellText(surface, view, text, cellWidth - 3, cellHeight);
  Object.assign(context, { strokeStyle: theme.getColor(ACCENT), lineWidth: 3 });
  for (const [i, j] of emphasis) {
    context.strokeRect(x + j * cellWidth + 1, y + i * cellHeight + 1, cellWidth - 2, cellHeight - 2);
  }
}

/** Draw `rows` of text in the largest font that fits; omit them if that is below `minFontSize`. */
function drawCellText({ context, theme, minFontSize }, view, rows, maxWidth, maxHeight) {
  Object.assign(context, { textAlign: "center", textBaseline: "middle", font: formatFont() });
  const textWidth = rows.flat().reduce((width, text) => Math.max(width, context.measureText(text).width), 1);
  const fittingSize = (FONT_SIZE * maxWidth) / textWidth;
  const size = Math.min(17, maxHeight, Math.max(fittingSize, Math.min(minFontSize, fittingSize / 0.7)));
  if (size < minFontSize) return;
  Object.assign(context, { font: formatFont(size), fillStyle: theme.getColor(INK) });
  rows.forEach((row, i) => row.forEach((text, j) => context.fillText(text, view.toCanvasX(j), view.toCanvasY(i), maxWidth)));
}

const MARK_RENDERERS = {
  Dots: drawDots,
  Segments: drawSegments,
  Curve: drawCurve,
  Circles: drawCircles,
  Regions: drawRegions,
  Bars: drawBars,
  Rule: drawRule,
  Text: drawText,
  Matrix: drawMatrix,
};

/** Draw `marks`, clipped to `view`. Text may extend slightly beyond it. */
function drawMarks(surface, view, marks) {
  const { context } = surface;
  for (const mark of marks.filter(({ alpha }) => alpha !== 0)) {
    const margin = mark.kind === "Text" ? 12 : 0;
    context.save();
    context.beginPath();
    context.rect(view.x - margin, view.y - margin, view.w + 2 * margin, view.h + 2 * margin);
    context.clip();
    MARK_RENDERERS[mark.kind](surface, view, mark);
    context.restore();
  }
}
