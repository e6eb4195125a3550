// Mount a player in a page, and follow the page's theme, size and print mode.

/** The anywidget entry point. */
async function mountWidget({ model, el, signal }) {
  const config = model.get("config");
  const backend = new KernelBackend(await model.widget_manager.get_model(config.channelId), signal);
  const fallback = `.${config.fallbackId}`;
  el.classList.add("tutorlib-widget");
  el.append(createElement("style", "", `${fallback}, .jp-OutputArea-child:has(${fallback}) { display: none !important }`));
  mountPlayer(el, config, backend, signal);
}

/** The entry point of standalone HTML. `stateData` and `bufferData` are compressed, in base64. */
async function mountStandalone(container, stylesheet, stateData, bufferData) {
  if (!document.getElementById("tutorlib-style")) {
    document.head.append(createElement("style", "", stylesheet, { id: "tutorlib-style" }));
  }
  const { config, tables, variants } = await decompress(stateData).json();
  const buffer = new DataView(await decompress(bufferData).arrayBuffer());
  container.replaceChildren();
  mountPlayer(container, config, new OfflineBackend(variants, createDecoder({ ...tables, buffer })), new AbortController().signal);
}

/** Append a player to `container`. Its listeners are removed when `signal` is aborted. */
function mountPlayer(container, config, backend, signal) {
  const player = new Player(config, backend);
  const { root } = player;
  container.append(root);
  loadFonts(config.fonts, backend);
  backend.onChange = () => player.synchronize();
  player.synchronize();

  const refresh = () => player.refresh();
  const resizeObserver = new ResizeObserver(() => {
    // A hidden full-screen element, as on a slide that has been left, would block the page.
    if (!root.clientWidth && document.fullscreenElement === root) document.exitFullscreen();
    refresh();
  });
  resizeObserver.observe(player.stage.node);
  const themeObserver = new MutationObserver(refresh);
  for (const node of [document.documentElement, document.body]) {
    themeObserver.observe(node, { attributeFilter: ["data-theme", "data-jp-theme-name", "data-vscode-theme-kind"] });
  }
  const addListener = (target, type, handler) => target.addEventListener(type, handler, { signal, capture: true });
  addListener(matchMedia("(prefers-color-scheme: dark)"), "change", refresh);
  addListener(window, "resize", refresh);
  addListener(window, "tutorlib-font", refresh);
  addListener(window, "beforeprint", () => player.setPrinting(true));
  addListener(window, "afterprint", () => player.setPrinting(false));
  addListener(window, "keydown", (event) => root.contains(event.target) && updateShortcutSuppression(root, event));
  watchPixelRatio(refresh, signal);
  signal.addEventListener("abort", () => {
    player.pause();
    player.stage.clearCache();
    resizeObserver.disconnect();
    themeObserver.disconnect();
  });
}

/** Let JupyterLab's shortcuts handle the key only if it runs a cell, saves or changes the slide. */
function updateShortcutSuppression(root, { target, key = "", ctrlKey, metaKey, shiftKey }) {
  const isHostKey = ctrlKey || metaKey || key.startsWith("Page") || (shiftKey && key === "Enter");
  for (const node of [root, target]) node.toggleAttribute("data-lm-suppress-shortcuts", !isHostKey);
}

/** Call `callback` whenever devicePixelRatio changes, as when the window moves to a projector. */
function watchPixelRatio(callback, signal) {
  const handleChange = () => {
    callback();
    watchPixelRatio(callback, signal);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", handleChange, { signal, once: true });
}

/** Add the embedded `fonts`, and request from `backend` those that the page lacks. */
function loadFonts(fonts, backend) {
  const loaded = (window.tutorlibFonts ??= new Set());
  for (const [name, base64] of Object.entries(fonts)) {
    if (base64) addFont(name, decodeBase64(base64));
    else if (!loaded.has(name)) backend.requestFont(name);
  }
}

async function addFont(name, bytes) {
  window.tutorlibFonts.add(name);
  document.fonts.add(await new FontFace("tutorlib", bytes).load());
  window.dispatchEvent(new Event("tutorlib-font"));
}
