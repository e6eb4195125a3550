// Read a typed number without eval, and compare it with an answer.
const FUNCTIONS = { sqrt: Math.sqrt, "√": Math.sqrt, ln: Math.log, log2: Math.log2, exp: Math.exp };
const MAX_INPUT_LENGTH = 100;

const normalizeNumber = (text) =>
  text.replace("²", "^2").normalize("NFKC").trim().toLowerCase()
    .replace(/[,。]/g, ".").replace(/[−–]/g, "-").replace(/[×·]/g, "*").replace(/[÷⁄]/g, "/").replace(/\*\*/g, "^");

// Return the value of an expression such as "3/4", "2 sqrt(2)" or "0,75", or NaN.
function parseNumber(text) {
  if (text.length > MAX_INPUT_LENGTH) return NaN;
  const tokens = normalizeNumber(text).match(/(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|log2|[a-z]+|\S/g) ?? [];
  const accept = (...expected) => expected.includes(tokens[0]) && tokens.shift();

  function parseSum() {
    let value = parseProduct();
    for (let sign; (sign = accept("+", "-")); ) value += (sign === "+" ? 1 : -1) * parseProduct();
    return value;
  }
  function parseProduct() {
    let value = parsePower();
    while (true) {
      if (accept("/")) value /= parsePower();
      else if (accept("*") || tokens[0] === "(" || Object.hasOwn(FUNCTIONS, tokens[0])) value *= parsePower();
      else return value;
    }
  }
  function parsePower() {
    if (accept("-")) return -parsePower();
    accept("+");
    const base = parseAtom();
    return accept("^") ? base ** parsePower() : accept("%") ? base / 100 : base;
  }
  function parseAtom() {
    const token = tokens.shift();
    if (Object.hasOwn(FUNCTIONS, token)) return FUNCTIONS[token](parseAtom());
    if (token !== "(") return Number(token);
    const value = parseSum();
    return accept(")") ? value : NaN;
  }
  const value = parseSum();
  return tokens.length || !Number.isFinite(value) ? NaN : value;
}

// Return "equal", "imprecise" (correctly rounded, but too coarsely) or "different".
// A decimal is equal if it is `expected` rounded or truncated to two or more decimal
// places, or to three or more significant digits.
function compareNumber(text, expected, tolerance = 0) {
  const error = Math.abs(parseNumber(text) - expected);
  if (error <= tolerance + 1e-9 * Math.max(1, Math.abs(expected))) return "equal";
  const match = normalizeNumber(text).match(/^[-+]?(\d*)(?:\.(\d*))?\s*(%?)$/);
  if (!match) return "different";
  const [, whole, fraction = "", percent] = match;
  const decimals = fraction.length + (percent ? 2 : 0);
  const isPrecise = decimals >= 2 || (whole + fraction).replace(/^0+/, "").length >= 3;
  const unit = 10 ** -decimals;
  const isRounded = error <= (unit / 2) * (1 + 1e-6);
  const isTruncated = error < unit * (1 - 1e-6) && Math.abs(parseNumber(text)) <= Math.abs(expected);
  if (isPrecise) return isRounded || isTruncated ? "equal" : "different";
  return error <= unit / 2 ? "imprecise" : "different";
}

// Return the sorted one-digit indices in a text such as "2, 0" or "{P0 P2}", or null.
function parseIndexSet(text) {
  const normalized = text.normalize("NFKC").replace(/and|和|与/gi, " ");
  if (!/\d/.test(normalized) || /[^\dp\s,;.、。&{}()[\]]/i.test(normalized)) return null;
  return [...new Set(normalized.match(/\d/g))].map(Number).sort();
}
