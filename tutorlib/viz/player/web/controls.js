// The menus, sliders, checkboxes and buttons above the picture.
// Each factory takes a label and `submit(value)`, and returns its `node` and `update(control)`.

function createLabeledControl(label, ...inputs) {
  const node = createElement("label", "tutorlib-control");
  node.append(createElement("span", "", label), ...inputs);
  for (const input of inputs) input.ariaLabel = label;
  return node;
}

function createSlider(label, submit) {
  const range = createElement("input", "", "", { type: "range", min: 0 });
  const field = createElement("input", "tutorlib-value", "", { type: "text", inputmode: "decimal" });
  let current;
  const update = (control) => {
    const { values, value } = (current = control);
    setRangeValue(range, Math.max(values.indexOf(value), 0), values.length - 1);
    const text = value === null ? "" : String(Number.isInteger(value) ? value : Number(value.toPrecision(4)));
    field.value = range.ariaValueText = text;
    field.style.width = `${Math.max(text.length, ...values.slice(-2).map((end) => Math.min(`${end}`.length, 5))) + 1}ch`;
  };
  const select = (value) => {
    update({ ...current, value });
    submit(value);
  };
  range.oninput = () => select(current.values[range.valueAsNumber]);
  const commitText = () => {
    const value = Number(field.value.normalize("NFKC").replace("。", ".").trim() || NaN);
    if (Number.isFinite(value)) select(value);
    else update(current);
  };
  field.onchange = commitText;
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    commitText();
  };
  return { node: createLabeledControl(label, range, field), update };
}

function createMenu(label, submit) {
  const menu = createElement("select");
  menu.onchange = () => submit(menu.value);
  const update = ({ values, value }) => {
    // A value that is not among `values`, as after a drag, is shown but cannot be selected.
    const texts = values.includes(value) ? values : [...values, value];
    if (`${[...menu.options].map((option) => option.value)}` !== `${texts}`) {
      menu.replaceChildren(...texts.map((text) => Object.assign(new Option(text, text), { disabled: !values.includes(text) })));
    }
    menu.value = value;
  };
  return { node: createLabeledControl(label, menu), update };
}

function createCheckbox(label, submit) {
  const checkbox = createElement("input", "", "", { type: "checkbox" });
  checkbox.onchange = () => submit(checkbox.checked);
  return { node: createLabeledControl(label, checkbox), update: ({ value }) => (checkbox.checked = value) };
}

function createButton(label, submit) {
  const node = createElement("button", "tutorlib-control", label);
  node.onclick = () => submit(null);
  return { node, update() {} };
}

const CONTROL_FACTORIES = {
  Slider: createSlider,
  Choice: createMenu,
  Toggle: createCheckbox,
  Redraw: createButton,
  Button: createButton,
};

class ControlPanel {
  #views = [];

  constructor(backend, messages) {
    Object.assign(this, { backend, messages });
    this.node = createElement("fieldset", "tutorlib-controls");
  }

  /** Show the values of `controls`. Elements are reused, so focus and drags continue. */
  showControls(controls) {
    const visible = controls.filter(({ hidden }) => !hidden);
    const key = JSON.stringify(visible.map(({ kind, name, label }) => [kind, name, label]));
    if (key !== this.key) {
      this.#views = visible.map(({ kind, name, label }) =>
        CONTROL_FACTORIES[kind](label, (value) => this.backend.setControl(name, value)),
      );
      this.node.replaceChildren(...this.#views.map(({ node }) => node));
    }
    this.key = key;
    this.node.hidden = !visible.length;
    visible.forEach((control, index) => {
      const { node, update } = this.#views[index];
      update(control);
      node.title = control.disabled ? this.messages.unavailable : "";
      for (const input of [node, ...node.children]) input.disabled = Boolean(control.disabled);
    });
  }
}
