// The backend of a standalone player: it selects among the variants from precompute.py.

const getValue = (variant, name) => variant.controls.find((control) => control.name === name)?.value;

/** Return the first mark in `frames` that satisfies `predicate`. */
function findMark(frames, predicate) {
  return frames.values().flatMap(({ panels }) => panels.flatMap(({ marks }) => marks)).find(predicate);
}

class OfflineBackend {
  onChange = () => {};

  constructor(variants, decode) {
    this.decode = decode;
    this.variants = variants.map((variant) => ({ ...variant, controls: decode(variant.controls) }));
    this.#selectVariant(this.variants[0], "start");
  }

  canDrag(mark) {
    return mark.seeks || (mark.option && this.#listCandidates(mark.option).length > 1);
  }

  canDraw() {
    return false;
  }

  /** Select the variant in which the control `name` is nearest to `value`, or has the next seed. */
  setControl(name, value) {
    const { kind, value: current } = this.variant.controls.find((control) => control.name === name);
    const getCost = {
      Slider: (other) => Math.abs(other - value),
      Redraw: (other) => (other > current ? other - 2 ** 40 : other), // wraps around after the last seed
    }[kind] ?? ((other) => (other === value ? 0 : Infinity));
    const candidates = kind === "Slider" || kind === "Redraw" ? this.#listCandidates(name) : this.#sortVariants(name);
    const variant = findMinimum(candidates, (candidate) => getCost(getValue(candidate, name))) ?? this.variant;
    this.#selectVariant(variant, variant.resume);
  }

  /** Move the dragged rule to its nearest position among the steps or the variants. */
  applyGesture(gesture, player) {
    const { mark, axis, direction, panel } = gesture;
    const findRule = (frames) => findMark(frames, (other) => other.drag && other[axis] != null && other.option === mark.option);
    const currentPosition = findRule([player.frame])?.[axis] ?? mark[axis];
    const getCost = (frames) => {
      const position = findRule(frames)?.[axis];
      if (direction === undefined) return Math.abs(position - getDraggedValue(gesture));
      const distance = (position - currentPosition) * direction;
      return distance > 0 ? distance : Infinity;
    };
    if (mark.seeks) {
      const { frames } = this.state.run;
      const step = findMinimum(frames.keys(), (index) => getCost([{ panels: frames[index].panels.slice(panel) }]));
      return player.seek(step ?? player.step);
    }
    const candidates = this.#listCandidates(mark.option).filter(({ error }) => !error);
    const variant = findMinimum(candidates, ({ run }) => getCost(this.decode(run).frames));
    if (variant) this.#selectVariant(variant, "same");
  }

  /** Return how many controls other than `name` differ in `variant`. A menu counts as ten. */
  #measureDifference(variant, name) {
    const changed = this.variant.controls.filter((c) => c.name !== name && c.value !== getValue(variant, c.name));
    return changed.reduce((sum, { kind }) => sum + (kind === "Choice" ? 10 : 1), 0);
  }

  /** Return the variants that the control `name` can reach, most similar first. Only the data menu changes the data. */
  #sortVariants(name) {
    return this.variants
      .filter((variant) => name === "data" || getValue(variant, "data") === getValue(this.variant, "data"))
      .sort((a, b) => this.#measureDifference(a, name) - this.#measureDifference(b, name));
  }

  /** Return the variants that the control `name` offers: the current one, and the most similar others. */
  #listCandidates(name) {
    if (!this.candidates.has(name)) {
      const others = this.#sortVariants(name).filter((v) => getValue(v, name) !== getValue(this.variant, name));
      const isMostSimilar = (v) => this.#measureDifference(v, name) === this.#measureDifference(others[0], name);
      this.candidates.set(name, [this.variant, ...others.filter(isMostSimilar)]);
    }
    return this.candidates.get(name);
  }

  #selectVariant(variant, resume) {
    this.variant = variant;
    this.candidates = new Map();
    const controls = variant.controls.map((control) => {
      const { kind, name } = control;
      const collectValues = (variants) => new Set(variants.map((other) => getValue(other, name)));
      const available = collectValues(kind === "Slider" ? this.#listCandidates(name) : this.#sortVariants(name));
      const values = control.values?.filter((value) => available.has(value)) ?? [...available].sort((a, b) => a - b);
      return { ...control, values, disabled: values.length < 2, hidden: control.hidden || collectValues(this.variants).size < 2 };
    });
    this.state = { run: this.decode(variant.run), resume, controls, error: variant.error, isBusy: false, isDisconnected: false };
    this.onChange();
  }
}
