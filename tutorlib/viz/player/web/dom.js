// Helpers that all modules use. The modules are concatenated into one scope.

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function setAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function createElement(tag, className = "", textContent = "", attributes = {}) {
  return setAttributes(Object.assign(document.createElement(tag), { className, textContent }), attributes);
}

/** Return a decorative icon: one `tag` element with `attributes`, in `viewBox`. */
function createIcon(viewBox, tag, attributes) {
  const createSvgElement = (name) => document.createElementNS("http://www.w3.org/2000/svg", name);
  const icon = setAttributes(createSvgElement("svg"), { viewBox, "aria-hidden": true });
  icon.append(setAttributes(createSvgElement(tag), attributes));
  return icon;
}

/** Set the range `input` to `index` in 0..`maxIndex`, and fill its track up to there. */
function setRangeValue(input, index, maxIndex) {
  input.max = maxIndex;
  input.value = index;
  input.style.setProperty("--tl-filled", `${(100 * index) / (maxIndex || 1)}%`);
}

/** Return the first of `items` with the smallest `getCost(item)`. */
function findMinimum(items, getCost) {
  let [best, bestCost] = [undefined, Infinity];
  for (const item of items) {
    const cost = getCost(item);
    if (cost < bestCost) [best, bestCost] = [item, cost];
  }
  return best;
}
