// <tutorlib-problem>: a form that checks each value of a generated problem.
// <tutorlib-variants> follows it with the other variants, and the players.
const variantsById = new Map(); // by the id of the first variant

class Variants extends HTMLElement {
  connectedCallback() {
    const { variants } = JSON.parse(this.dataset.spec);
    variantsById.set(variants[0].id, variants);
    // JupyterLab runs an output's scripts, such as the player's, after inserting it.
    setTimeout(() => dispatchEvent(new Event("tutorlib-variants")));
  }
}

class ProblemForm extends HTMLElement {
  connectedCallback() {
    if (!this.spec) this.build();
    this.listeners = new AbortController();
    addEventListener("tutorlib-variants", () => this.updateVariants(), { signal: this.listeners.signal });
    this.updateVariants();
  }

  disconnectedCallback() {
    this.listeners.abort();
  }

  build() {
    const { title, variant, labels } = (this.spec = JSON.parse(this.dataset.spec));
    this.replaceChildren();
    const form = appendElement(this, "div", "tutorlib-form");
    suppressShortcuts(form);
    appendElement(form, "div", "title", { textContent: title });
    this.sheet = appendElement(form, "div", "sheet");
    this.feedback = appendElement(form, "div", "feedback", { role: "status" });
    const actions = appendElement(form, "div", "actions");
    const appendButton = (name, textContent, onclick) => appendElement(actions, "button", name, { textContent, onclick });
    appendButton("submit", labels.submit, () => this.checkValues());
    this.revealButton = appendButton("reveal-working", labels.working, () => this.revealWorking());
    this.nextButton = appendButton("another", labels.another, () => this.showNextVariant());
    this.counter = appendElement(actions, "span", "counter");
    this.player = appendElement(this, "div", "player");
    this.sheet.oninput = ({ target }) => {
      target.dataset.mark = "";
      this.saveState();
    };
    this.sheet.onkeydown = (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      this.checkValues();
    };
    this.variants = [variant];
    this.showVariant(0);
  }

  // Adopt the variants once they have loaded, and return to the one last shown.
  updateVariants() {
    const { id } = this.spec.variant;
    if (this.variants.length > 1 || !variantsById.has(id)) return;
    this.variants = variantsById.get(id);
    const index = (loadRecord(`position:${id}`) ?? 0) % this.variants.length;
    if (index) this.showVariant(index);
    else this.updateActions();
  }

  showVariant(index) {
    this.index = index;
    const { id, html } = this.variants[index];
    const { values = [], isChecked = false, isRevealed = false } = loadRecord(`problem:${id}`) ?? {};
    Object.assign(this, { isChecked, isRevealed });
    this.sheet.innerHTML = html;
    this.controls = [...this.sheet.querySelectorAll("input, select")];
    this.controls.forEach((control, i) => (control.value = values[i] ?? ""));
    this.player.replaceChildren();
    this.showFeedback("");
    if (isChecked) this.markValues();
    this.updateActions();
  }

  showNextVariant() {
    const index = (this.index + 1) % this.variants.length;
    saveRecord(`position:${this.spec.variant.id}`, index);
    saveRecord(`problem:${this.variants[index].id}`, null); // a repeated variant starts blank
    this.showVariant(index);
    this.controls[0].focus({ preventScroll: true });
    this.scrollIntoView({ block: "start" });
  }

  saveState() {
    const { isChecked, isRevealed } = this;
    const values = this.controls.map((control) => control.value);
    saveRecord(`problem:${this.variants[this.index].id}`, { values, isChecked, isRevealed });
  }

  checkValues() {
    const control = this.markValues();
    this.isChecked ||= this.dataset.status !== "empty";
    this.isRevealed ||= !control;
    this.saveState();
    this.updateActions();
    (control ?? this.nextButton).focus();
    control?.select?.();
  }

  // Mark the entered values up to the first wrong one; later ones may depend on it.
  // Return the control to edit next: that one, else the first empty one, if any.
  markValues() {
    const { fields } = this.variants[this.index];
    for (const control of this.controls) Object.assign(control, { ariaInvalid: null }).dataset.mark = "";
    for (const [index, control] of this.controls.entries()) {
      if (!control.value.trim()) continue;
      const { status, reply } = judgeValue(fields[index], control.value);
      control.dataset.mark = status === "correct" ? "correct" : "incorrect";
      if (status === "correct") continue;
      control.ariaInvalid = true;
      const isInvalidSet = status === "invalid" && fields[index].kind === "set";
      this.showFeedback(isInvalidSet ? "invalidSet" : status, reply, control);
      return control;
    }
    const empty = this.controls.find((control) => !control.value.trim());
    const hasValue = this.controls.some((control) => control.value.trim());
    this.showFeedback(empty ? (hasValue ? "incomplete" : "empty") : "correct", "", empty);
    return empty;
  }

  // Show the feedback under the step of `control`, or else after the last step.
  showFeedback(status, reply = "", control = null) {
    this.dataset.status = status;
    if (control) control.closest("li").append(this.feedback);
    else this.sheet.after(this.feedback);
    this.feedback.innerHTML = status ? `<b>${this.spec.labels[status]}</b> ${reply}` : "";
  }

  revealWorking() {
    this.isRevealed = true;
    this.saveState();
    this.updateActions();
    (this.sheet.querySelector("[aria-invalid]") ?? this.nextButton).focus();
  }

  updateActions() {
    this.dataset.revealed = this.isRevealed;
    this.revealButton.hidden = this.isRevealed || !this.isChecked;
    this.nextButton.disabled = this.variants.length === 1;
    this.counter.textContent = this.nextButton.disabled ? "" : `${this.index + 1} / ${this.variants.length}`;
    const { player } = this.variants[this.index];
    if (!player || !this.isRevealed || this.player.hasChildNodes()) return;
    this.player.append(document.createRange().createContextualFragment(player)); // runs its script
  }
}
customElements.define("tutorlib-variants", Variants);
customElements.define("tutorlib-problem", ProblemForm);
