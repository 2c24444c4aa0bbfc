// Runs each lesson that is opened, and hands the keyboard to its slides.

import { addFooter } from "./footer.js";
import { onDoubleClick, onKey, onPointer } from "./keys.js";
import { Slides } from "./slides.js";

export function activate(app) {
  const opened = new WeakMap();

  async function open(panel) {
    if (!panel?.content?.model?.cells || opened.has(panel)) return;
    opened.set(panel, undefined);
    await panel.context.ready;
    const slides = new Slides(panel);
    opened.set(panel, slides);
    addFooter(slides);
    await panel.sessionContext.ready;
    await panel.sessionContext.session?.kernel?.info;
    await slides.runAll();
  }

  app.restored.then(() => {
    app.shell.currentChanged.connect(() => open(app.shell.currentWidget));
    open(app.shell.currentWidget);
  });
  // Added before any explorer's listener and caught on the way down, so these keys come first.
  const listen = (type, listener) =>
    window.addEventListener(type, (event) => {
      const slides = opened.get(app.shell.currentWidget);
      if (slides && !document.querySelector(".jp-Dialog")) listener(event, slides);
    }, true);
  listen("keydown", onKey);
  listen("dblclick", onDoubleClick);
  listen("pointerdown", onPointer);
}
