// The JupyterLab extension: a command, a toolbar button and a shortcut that present the
// current notebook. It implements the module container that JupyterLab loads, so it needs
// no build step.
(() => {
  const COMMAND = "tutorlib:present";
  const BASE_URL = document.currentScript.src;

  function loadAsset(name) {
    const url = new URL(name, BASE_URL).href;
    const element = name.endsWith(".css")
      ? Object.assign(document.createElement("link"), { rel: "stylesheet", href: url })
      : Object.assign(document.createElement("script"), { src: url });
    document.head.append(element);
    return new Promise((onload, onerror) => Object.assign(element, { onload, onerror }));
  }

  const getLanguage = (panel) =>
    (panel?.model?.getMetadata?.("tutorlib")?.language ?? document.documentElement.lang).replace("_", "-");

  function createBox(className, parent) {
    return parent.appendChild(Object.assign(document.createElement("div"), { className }));
  }

  // Return the slide element for `cell`. Each function in `cleanups` undoes a change.
  async function renderCell(panel, cell, parent, cleanups) {
    const element = createBox("", parent);
    element.dataset.slideType = cell.model.getMetadata("slideshow")?.slide_type ?? "-";
    const source = cell.model.sharedModel.getSource();
    const isCode = cell.model.type === "code";
    // The cell's own registry resolves its attachments.
    const rendermime = cell._rendermime ?? panel.content.rendermime;
    const renderer = rendermime.createRenderer("text/markdown");
    renderer.constructor.attach(renderer, createBox(isCode ? "code" : "prose", element));
    cleanups.push(() => renderer.dispose());
    const outputs = isCode ? [...cell.outputArea.widgets] : [];
    for (const [index, { node }] of outputs.entries()) {
      // A live player and its fallback still share one box.
      const box = node.querySelector(".tutorlib-fallback") && index ? element.lastChild : createBox("output", element);
      const { parentNode } = node;
      box.append(node);
      cleanups.push(() => parentNode.append(node));
      const still = cell.model.outputs.get(index)?.metadata.tutorlib;
      const image = node.querySelector("img");
      if (image && still?.min_font_size) image.dataset.minFontSize = still.min_font_size;
      if (image && still?.height) image.setAttribute("height", still.height);
    }
    const markdown = isCode ? "``````python\n" + source + "\n``````" : source;
    await renderer.renderModel(rendermime.createModel({ data: { "text/markdown": markdown } }));
    return element;
  }

  // Open the deck at the first slide or, with `fromActiveCell`, at that of the active cell.
  async function presentNotebook(panel, fromActiveCell = false) {
    const cells = panel.content.widgets.filter(
      (cell) => cell.model.type !== "raw" && cell.model.getMetadata("slideshow")?.slide_type !== "skip",
    );
    if (!cells.length || document.querySelector(".tutorlib-deck")) return;
    const container = Object.assign(createBox("", document.body), { hidden: true });
    const cleanups = [];
    const elements = await Promise.all(cells.map((cell) => renderCell(panel, cell, container, cleanups)));
    const deck = new TutorlibDeck(elements, {
      language: getLanguage(panel),
      extraKeys: { Escape: "exit" },
      onExit() {
        const first = cells[elements.indexOf(deck.stage.firstChild)];
        for (const cleanup of cleanups) cleanup();
        container.remove();
        deck.close();
        if (first) panel.content.activeCellIndex = panel.content.widgets.indexOf(first);
        panel.content.activate();
        // This rejects if another scroll request supersedes it.
        panel.content.scrollToItem(panel.content.activeCellIndex, "start").catch(() => {});
      },
    });
    // JupyterLab opens a linked file in a tab, which the deck would cover.
    const exitOnFileLink = ({ target }) => {
      const link = target.closest('a[href]:not([href^="#"])');
      if (link?.origin === location.origin) setTimeout(deck.actions.exit);
    };
    deck.root.addEventListener("click", exitOnFileLink, { capture: true });
    const { widgets, activeCellIndex } = panel.content;
    const startCell = fromActiveCell ? cells.findLast((cell) => widgets.indexOf(cell) <= activeCellIndex) : null;
    deck.showSlide(startCell ? deck.findSlideIndex(elements[cells.indexOf(startCell)]) : 0);
    const isPending = (cell) => cell.model.type === "code" && !cell.model.executionCount;
    if (cells.some(isPending)) deck.message.value = deck.labels.notRun;
    await deck.fitSlides();
  }

  async function activate(app) {
    await Promise.all(["deck.css", "labels.js", "notes.js", "deck.js"].map(loadAsset));
    const { ToolbarButton } = await loadShared("@jupyterlab/ui-components");
    const getLabel = (panel) => TutorlibDeck.getLabels(getLanguage(panel)).present;
    app.commands.addCommand(COMMAND, {
      label: () => getLabel(app.shell.currentWidget),
      isEnabled: () => Boolean(app.shell.currentWidget?.content?.notebookConfig),
      execute: ({ fromActiveCell }) => presentNotebook(app.shell.currentWidget, fromActiveCell),
    });
    const binding = { command: COMMAND, selector: ".jp-NotebookPanel" };
    app.commands.addKeyBinding({ ...binding, keys: ["Alt P"] });
    app.commands.addKeyBinding({ ...binding, keys: ["Alt Shift P"], args: { fromActiveCell: true } });
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel, context) {
        context.ready.then(() => {
          const onClick = () => presentNotebook(panel);
          const button = new ToolbarButton({ label: getLabel(panel), tooltip: TutorlibDeck.getLabels(getLanguage(panel)).shortcuts, onClick });
          panel.toolbar.insertAfter("cellType", "tutorlib-present", button);
        });
      },
    });
  }

  let sharedScope;
  async function loadShared(name) {
    const [provider] = Object.values(sharedScope[name]);
    return (await provider.get())();
  }

  const plugin = { id: "tutorlib-deck:plugin", autoStart: true, activate };
  (window._JUPYTERLAB ??= {})["tutorlib-deck"] = {
    init: (scope) => void (sharedScope = scope),
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
