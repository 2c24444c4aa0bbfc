// One lesson's slides. jupyterlab-deck shows the slide that holds the notebook's active cell.

import { fit } from "./fit.js";

const typeOf = (cell) => cell.model.getMetadata("slideshow")?.slide_type;
const about = (cell) => cell.model.getMetadata("mlsteps") ?? {};
const isCode = (cell) => cell.model.type === "code";

export class Slides extends EventTarget {
  running = 0;

  constructor(panel) {
    super();
    Object.assign(this, { panel, notebook: panel.content });
    this.frame = panel.node.querySelector(".jp-WindowedPanel-outer");
    const resized = new ResizeObserver(() => requestAnimationFrame(() => this.refit()));
    resized.observe(this.frame);
    for (const cell of this.notebook.widgets) {
      cell.node.dataset.kind = about(cell).kind;
      resized.observe(cell.node);
    }
    this.frame.addEventListener("toggle", (event) => this.onFold(event.target), true);
    this.notebook.activeCellChanged.connect(() => this.onMove());
    this.onMove();
  }

  get starts() {
    return this.notebook.widgets.flatMap((cell, index) => (typeOf(cell) === "slide" ? [index] : []));
  }
  get number() {
    return this.numberOf(this.notebook.activeCellIndex);
  }
  numberOf(index) {
    return Math.max(0, this.starts.findLastIndex((start) => start <= index));
  }
  find(selector) {
    return this.cells.flatMap((cell) => [...cell.node.querySelectorAll(selector)]);
  }
  announce() {
    this.dispatchEvent(new Event("change"));
  }

  goTo(number) {
    if (!(number in this.starts)) return;
    this.shown = undefined;
    this.notebook.mode = "command";
    this.notebook.deselectAll();
    this.notebook.activeCellIndex = this.starts[number];
    this.onMove();
    this.notebook.activeCell.node.focus({ preventScroll: true });
  }

  // Forward shows what is left of this slide, then the next. Back first hides its answers again.
  advance(direction) {
    const { frame } = this;
    const [folded, open] = [this.find("details:not([open])"), this.find("details[open]")];
    const unseen = direction > 0 ? frame.scrollHeight - frame.clientHeight - frame.scrollTop : frame.scrollTop;
    if (unseen > 2) frame.scrollTop += direction * 0.8 * frame.clientHeight;
    else if (direction > 0 && folded.length) folded[0].open = true;
    else if (direction < 0 && open.length) open.forEach((fold) => (fold.open = false));
    else this.goTo(this.number + direction);
  }

  onMove() {
    const { frame, notebook, shown } = this;
    if (shown === this.number) return;
    if (shown && notebook.activeCell.hasClass("mlsteps-kept") && !frame.classList.contains("mlsteps-with-code")) {
      // Touching an output that was kept on must not lead back to its own slide.
      return queueMicrotask(() => (notebook.activeCellIndex = this.starts[shown]));
    }
    for (const fold of frame.querySelectorAll("details[open]")) fold.open = false;
    this.shown = this.number;
    const [start, end] = this.starts.slice(this.shown);
    this.cells = notebook.widgets.slice(start, end).filter((cell) => typeOf(cell) !== "skip");
    frame.querySelector(".mlsteps-kept")?.classList.remove("mlsteps-kept");
    if (this.cells.some((cell) => about(cell).keeps_output)) {
      this.cells.unshift(notebook.widgets.slice(0, start).findLast(isCode));
      this.cells[0].addClass("mlsteps-kept");
    }
    frame.classList.remove("mlsteps-with-code");
    frame.classList.toggle("mlsteps-sparse", this.cells.some((cell) => about(cell).sparse));
    frame.classList.toggle("mlsteps-with-answers", this.cells.some((cell) => about(cell).kind === "fold"));
    frame.scrollTop = 0;
    requestAnimationFrame(() => this.refit());
    this.announce();
  }

  onFold(fold) {
    if (fold.open) this.revealed = fold;
    this.refit();
    if (fold.open) fold.scrollIntoView({ block: "nearest" });
  }

  refit() {
    if (document.fullscreenElement || !this.cells.length) return;
    const nodes = this.cells.map((cell) => cell.node);
    const answer = this.revealed?.open && nodes.find((node) => node.contains(this.revealed));
    fit(this.frame, nodes, answer);
  }

  toggleCode() {
    this.frame.classList.toggle("mlsteps-with-code");
  }
  edit() {
    this.cells.find((cell) => isCode(cell) && cell.editor.host.offsetHeight)?.editor.focus();
  }
  toggleExplorer() {
    this.find(".mlsteps-fill button")[0]?.click();
  }

  // Runs the lesson's cell that is being edited, or else those of this slide, and stays here.
  async run() {
    if (document.fullscreenElement) return;
    const { activeCell, mode, widgets } = this.notebook;
    const chosen = mode === "edit" ? [activeCell] : this.cells.filter(isCode);
    const origins = chosen.map((cell) => about(cell).origin);
    await this.execute(widgets.filter((cell) => isCode(cell) && origins.includes(about(cell).origin)));
  }
  runAll() {
    return this.execute(this.notebook.widgets.filter(isCode));
  }
  async execute(cells) {
    this.running += 1;
    this.notebook.mode = "command";
    this.announce();
    // The cell's own class runs it, as JupyterLab's commands would also move to another slide.
    await Promise.allSettled(cells.map((cell) => cell.constructor.execute(cell, this.panel.sessionContext)));
    this.running -= 1;
    this.announce();
  }

  // The first error among the outputs, as a sentence.
  get trouble() {
    for (const [index, cell] of this.notebook.widgets.entries()) {
      const outputs = isCode(cell) ? cell.model.outputs : [];
      for (let n = 0; n < outputs.length; n++) {
        if (outputs.get(n).type !== "error") continue;
        const { ename, evalue } = outputs.get(n).toJSON();
        return `${typeOf(cell) === "skip" ? "A hidden cell" : `Slide ${this.numberOf(index) + 1}`}: ${ename}: ${evalue}`;
      }
    }
  }

  // Each heading, with the number of its slide.
  get contents() {
    return this.notebook.widgets.flatMap((cell, index) => {
      const title = cell.model.sharedModel.source.replace(/^#+ |[`$*]/g, "");
      return about(cell).kind === "heading" ? [{ title, number: this.numberOf(index) }] : [];
    });
  }
}
