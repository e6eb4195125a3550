// The speaker's window: the notes of the current slide, and a preview of the next.
window.TutorlibNotesWindow = class TutorlibNotesWindow {
  constructor(deck) {
    this.deck = deck;
    addEventListener("pagehide", () => this.close());
  }

  // Return false if the browser blocks the window.
  open() {
    if (this.window?.closed === false) return this.window.focus(), true;
    this.window = window.open("", "", "popup,width=1100,height=560");
    if (!this.window) return false;
    const { document: page } = this.window;
    page.write("<!doctype html><meta charset='utf-8'><body class='tutorlib-notes'>");
    page.close();
    page.title = this.deck.labels.notes;
    page.documentElement.lang = this.deck.root.lang;
    this.window.addEventListener("keydown", (event) => this.deck.handleKey(event));
    this.update();
    return true;
  }

  async update() {
    if (this.window?.closed !== false) return;
    const { slides, index, labels } = this.deck;
    const next = slides[index + 1]?.stage;
    // A player draws only once it has a size, so the next slide is laid out invisibly.
    next?.classList.add("measured");
    await new Promise((resolve) => this.window.setTimeout(resolve, 100));
    const preview = next && this.copyStage(next);
    next?.classList.remove("measured");
    if (index !== this.deck.index) return;

    const { head, body } = this.window.document;
    this.copyStyles(head);
    body.replaceChildren();
    const notes = this.createSection(body, `${index + 1} / ${slides.length}`);
    notes.append(...slides[index].notes.map((cell) => cell.cloneNode(true)));
    if (!slides[index].notes.length) notes.append(labels.noNotes);
    for (const details of notes.querySelectorAll("details")) details.open = true;
    const section = this.createSection(body, next ? labels.nextSlide : labels.end);
    if (next) this.deck.createElement("div", "tutorlib-deck preview", section).append(preview);
  }

  createSection(parent, title) {
    const section = this.deck.createElement("section", "", parent);
    this.deck.createElement("h2", "", section).textContent = title;
    return section;
  }

  copyStyles(head) {
    if (head.querySelector("link, style")) return;
    for (const sheet of document.querySelectorAll("link[rel=stylesheet], style")) {
      const copy = head.appendChild(sheet.cloneNode(true));
      if (sheet.href) copy.href = sheet.href; // made absolute
      else copy.textContent = [...sheet.sheet.cssRules].map((rule) => rule.cssText).join("");
    }
  }

  copyStage(stage) {
    const copy = stage.cloneNode(true);
    copy.className = "stage current";
    copy.inert = true;
    for (const script of copy.querySelectorAll("script")) script.remove();
    const canvases = copy.querySelectorAll("canvas");
    for (const [index, canvas] of stage.querySelectorAll("canvas").entries()) {
      if (canvas.width && canvas.height) canvases[index].getContext("2d").drawImage(canvas, 0, 0);
    }
    return copy;
  }

  close() {
    this.window?.close();
  }
};
