// The neighbourhood that is shown around the dot under the pointer.

const OVERLAY_LINE = { color: ACCENT, alpha: 1, width: 1 };
const OVERLAY_DOTS = { kind: "Dots", color: ACCENT, alpha: 1, size: 1, hollow: false, style: "ring" };
const HOVER_RADIUS = 18; // canvas units
const BALL_VERTEX_COUNT = 96;

/** Return the index of the dot of `mark` nearest to (x, y) within HOVER_RADIUS, or -1. */
function findHoveredDot(mark, view, x, y) {
  let [nearest, minSquaredDistance] = [-1, HOVER_RADIUS ** 2];
  for (let i = 0; i < mark.xy.length / 2; i++) {
    const squaredDistance = (view.toCanvasX(mark.xy[2 * i]) - x) ** 2 + (view.toCanvasY(mark.xy[2 * i + 1]) - y) ** 2;
    if (squaredDistance < minSquaredDistance) [nearest, minSquaredDistance] = [i, squaredDistance];
  }
  return nearest;
}

/** Return overlay marks for the ball and the neighbours of dot `index`, and their label. */
function buildNeighborhood({ xy, hover, radius: dotRadius }, index, view, messages) {
  const { radius, p, indptr, indices } = hover; // `p` is null for infinity
  const [x, y] = [xy[2 * index], xy[2 * index + 1]];
  const computeNorm = (u, v) => (p ? (Math.abs(u) ** p + Math.abs(v) ** p) ** (1 / p) : Math.max(Math.abs(u), Math.abs(v)));
  const isInside = (i) => computeNorm((xy[2 * i] - x) / radius, (xy[2 * i + 1] - y) / radius) <= 1;
  const neighbors = indptr
    ? [...indices.subarray(indptr[index], indptr[index + 1])]
    : Array.from({ length: xy.length / 2 }, (_, i) => i).filter(isInside);
  const ball = Array.from({ length: radius ? BALL_VERTEX_COUNT : 0 }, (_, i) => {
    const [u, v] = [Math.cos((i * TAU) / BALL_VERTEX_COUNT), Math.sin((i * TAU) / BALL_VERTEX_COUNT)];
    return [x + (radius * u) / computeNorm(u, v), y + (radius * v) / computeNorm(u, v)];
  });
  const text = (hover.text || messages.neighbors).replace("{n}", neighbors.length);
  const marks = [
    { ...OVERLAY_LINE, kind: "Regions", xy: ball.flat(), vertexCounts: [ball.length], fill: 0.12 },
    { ...OVERLAY_DOTS, xy: neighbors.flatMap((i) => [xy[2 * i], xy[2 * i + 1]]), radius: dotRadius + 2.5 },
    { ...OVERLAY_DOTS, xy: [x, y], style: "point", radius: dotRadius + 2 },
    { ...OVERLAY_LINE, kind: "Text", xy: view.toData(view.x, view.y + 14), text: [text], side: "right", size: 1 },
  ];
  return { marks, text };
}
