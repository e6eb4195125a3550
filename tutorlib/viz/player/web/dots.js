// Dots: vector paths for a few, and sprites blended into a pixel buffer for many.

const [NOISE, PLAIN, INK, ACCENT] = [-1, -2, -3, -4];
const MAX_VECTOR_DOTS = 150;
const MAX_CACHED_SPRITES = 4000;
const TAU = 2 * Math.PI;

/** Return a function of the item index for `value`: a scalar, or an array in units of 1 / `levels`. */
const createAccessor = (value, levels = 1) => (ArrayBuffer.isView(value) ? (i) => value[i] / levels : () => value);

/** Return the canvas coordinates of point `index` of the flat array `xy`. */
const toCanvas = (view, xy, index) => [view.toCanvasX(xy[2 * index]), view.toCanvasY(xy[2 * index + 1])];

function drawDot(context, theme, x, y, radius, color, style, isHollow) {
  context.beginPath();
  if (style === "ring") context.arc(x, y, radius, 0, TAU);
  else for (const [u, v] of theme.getShape(color)) context.lineTo(x + u * radius, y - v * radius);
  context.closePath();
  isHollow &&= color !== NOISE;
  context.lineJoin = "round";
  if (style === "center") {
    Object.assign(context, { strokeStyle: theme.background, lineWidth: 6 });
    context.stroke();
  }
  context.fillStyle = isHollow ? theme.background : theme.getColor(color);
  if (style !== "ring") context.fill();
  if (style === "point" && !isHollow) return;
  context.strokeStyle = theme.getColor(style === "center" && !isHollow ? INK : color);
  context.lineWidth = style === "point" ? clamp(radius * 0.4, 0.6, 2) : 2.2;
  context.stroke();
}

function drawDots(surface, view, mark) {
  const { context, theme } = surface;
  const [getColor, getAlpha] = [createAccessor(mark.color), createAccessor(mark.alpha, 255)];
  const [getHollow, getSize] = [createAccessor(mark.hollow), createAccessor(mark.size, theme.sizeLevels)];
  if (mark.xy.length / 2 > MAX_VECTOR_DOTS) {
    return blendDots(surface, view, mark, { getColor, getAlpha, getHollow, getSize });
  }
  for (let i = 0; i < mark.xy.length / 2; i++) {
    if (!getSize(i)) continue;
    context.globalAlpha = getAlpha(i);
    const radius = getSize(i) * mark.radius * view.dotScale;
    drawDot(context, theme, ...toCanvas(view, mark.xy, i), radius, getColor(i), mark.style, getHollow(i));
  }
}

/** Return the visible pixels of one kind of dot, as rows of x, y, red, green, blue and alpha. */
function getSprite({ theme, scale }, radius, color, style, isHollow) {
  const key = [scale, radius, color, style, isHollow].join();
  if (!theme.sprites.has(key)) {
    if (theme.sprites.size > MAX_CACHED_SPRITES) theme.sprites.clear();
    const halfSide = Math.ceil((radius * 1.5 + 3) * scale);
    const side = 2 * halfSide + 1;
    const context = new OffscreenCanvas(side, side).getContext("2d", { willReadFrequently: true });
    context.setTransform(scale, 0, 0, scale, side / 2, side / 2);
    drawDot(context, theme, 0, 0, radius, color, style, isHollow);
    const { data } = context.getImageData(0, 0, side, side);
    const rows = [];
    for (let i = 0; i < side * side; i++) {
      if (data[4 * i + 3] < 8) continue;
      rows.push((i % side) - halfSide, Math.floor(i / side) - halfSide, ...data.subarray(4 * i, 4 * i + 4));
    }
    theme.sprites.set(key, Int16Array.from(rows));
  }
  return theme.sprites.get(key);
}

/** Alpha-blend the dots into one image: a canvas call per dot is too slow for thousands. */
function blendDots(surface, view, { xy, style, radius }, { getColor, getAlpha, getHollow, getSize }) {
  const { scale } = surface;
  const [left, top] = [Math.floor(view.x * scale), Math.floor(view.y * scale)];
  const [width, height] = [Math.ceil(view.w * scale) + 1, Math.ceil(view.h * scale) + 1];
  const image = new ImageData(width, height);
  const pixels = new Uint8Array(image.data.buffer);
  const sprites = new Map();
  for (let i = 0; i < xy.length / 2; i++) {
    const quantizedRadius = Math.ceil(getSize(i) * radius * view.dotScale * 5);
    const x = Math.floor(view.toCanvasX(xy[2 * i]) * scale) - left;
    const y = Math.floor(view.toCanvasY(xy[2 * i + 1]) * scale) - top;
    const opacity = getAlpha(i) / 255;
    if (!(quantizedRadius && opacity && x > -99 && y > -99 && x < width + 99 && y < height + 99)) continue;
    const key = (getColor(i) * 2 + getHollow(i)) * 1024 + quantizedRadius;
    let sprite = sprites.get(key);
    if (!sprite) sprites.set(key, (sprite = getSprite(surface, quantizedRadius / 5, getColor(i), style, getHollow(i))));
    for (let j = 0; j < sprite.length; j += 6) {
      const u = x + sprite[j];
      const v = y + sprite[j + 1];
      if (u < 0 || v < 0 || u >= width || v >= height) continue;
      const offset = 4 * (v * width + u);
      const sourceAlpha = sprite[j + 5] * opacity;
      const resultAlpha = sourceAlpha + (pixels[offset + 3] / 255) * (1 - sourceAlpha);
      const weight = sourceAlpha / resultAlpha;
      pixels[offset] += (sprite[j + 2] - pixels[offset]) * weight + 0.5;
      pixels[offset + 1] += (sprite[j + 3] - pixels[offset + 1]) * weight + 0.5;
      pixels[offset + 2] += (sprite[j + 4] - pixels[offset + 2]) * weight + 0.5;
      pixels[offset + 3] = resultAlpha * 255 + 0.4;
    }
  }
  compositeImage(surface, image, left / scale, top / scale, width / scale, height / scale);
}

/** Draw `image` over the rectangle `box`; putImageData alone would replace its pixels. */
function compositeImage({ context, scratch }, image, ...box) {
  if (scratch.width < image.width) scratch.width = image.width;
  if (scratch.height < image.height) scratch.height = image.height;
  scratch.getContext("2d").putImageData(image, 0, 0);
  Object.assign(context, { globalAlpha: 1, imageSmoothingEnabled: false });
  context.drawImage(scratch, 0, 0, image.width, image.height, ...box);
}
