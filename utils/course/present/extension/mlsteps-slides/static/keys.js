// The keyboard and the clicker.

const DIRECTIONS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
// A clicker's other buttons send F5 ("start the show"), and B or a full stop ("blank the screen").
const FILLING = ["f", "F5", "b", "."];

let reachedByTab = false; // only then does a control keep its own keys

export function onPointer() {
  reachedByTab = false;
}

// Editing the text would show its answers, and two quick clicks on a fold are easily made.
export function onDoubleClick(event) {
  if (event.target.closest(".jp-MarkdownCell")) event.stopPropagation();
}

export function onKey(event, slides) {
  const action = actionFor(event, slides);
  if (!action) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  action();
}

function actionFor({ key, target, shiftKey, ctrlKey, metaKey, altKey }, slides) {
  const letter = key.length === 1 ? key.toLowerCase() : key;
  const isTyping = target.isContentEditable || target.matches("textarea, input:not([type=checkbox])");
  const isPlain = !(ctrlKey || metaKey || altKey);
  if (key === "Tab") reachedByTab = true;

  if (key === "Enter" && (shiftKey || ctrlKey || metaKey)) return () => slides.run();
  if (!isPlain || (isTyping && !key.startsWith("Page") && key !== "F5")) return;
  if (FILLING.includes(letter)) return () => slides.toggleExplorer();
  if (document.fullscreenElement) return; // the explorer has the keys

  const onControl = target.matches("button, select, input, summary, a, [role=slider], .ui-slider-handle");
  if (onControl && (key === "Enter" || (reachedByTab && !key.startsWith("Page")))) return;
  const direction = DIRECTIONS[key];
  if (direction) {
    reachedByTab = false;
    return () => (shiftKey ? slides.goTo(slides.number + direction) : slides.advance(direction));
  }
  if (key === " ") return () => slides.advance(shiftKey ? -1 : 1);
  if (key === "Home") return () => slides.goTo(0);
  if (key === "End") return () => slides.goTo(slides.starts.length - 1);
  if (key === "Enter") return () => slides.edit();
  if (letter === "c") return () => slides.toggleCode();
  if (key.length === 1) return () => {}; // to JupyterLab, a stray X cuts a cell and an A adds one
}
