// <tutorlib-tally>: the reader's score on a lesson's questions, and what to revisit.
class Tally extends HTMLElement {
  connectedCallback() {
    suppressShortcuts(this);
    this.listeners = new AbortController();
    addEventListener("tutorlib-answer", () => this.show(), { signal: this.listeners.signal });
    this.show();
  }

  disconnectedCallback() {
    this.listeners.abort();
  }

  show() {
    const { questions, labels } = JSON.parse(this.dataset.spec);
    const answered = questions.filter(({ id }) => loadRecord(id));
    const missed = answered.filter(({ id }) => !loadRecord(id).isFirstCorrect);
    const counts = {
      correct: answered.length - missed.length,
      total: questions.length,
      count: questions.length - answered.length,
    };
    const format = (template) => template.replace(/{(\w+)}/g, (_, key) => counts[key]);
    this.replaceChildren();
    appendElement(this, "div", "title", { textContent: format(labels.tally) });
    if (counts.count) appendElement(this, "p", "", { textContent: format(labels.unanswered) });
    if (missed.length) appendElement(this, "p", "", { textContent: labels.revisit });
    for (const { section, prompt } of missed) {
      const item = appendElement(this, "div", "missed");
      appendElement(item, "b", "", { textContent: `§${section}` });
      appendElement(item, "div", "", { innerHTML: prompt });
    }
    const onclick = () => questions.forEach(({ id }) => saveRecord(id, null));
    if (answered.length) appendElement(this, "button", "", { textContent: labels.reset, onclick });
  }
}
customElements.define("tutorlib-tally", Tally);
