// A button that makes its explorer fill the screen, where a clicker's keys step the main control.

const STEPS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
const CORNERS = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"/></svg>`;

async function render({ model, el }) {
  el.classList.add("mlsteps-fill");
  if (!document.fullscreenEnabled) return; // as in a frame that forbids it

  const modelOf = (id) => model.widget_manager.get_model(id);
  const controls = await Promise.all(model.get("control_ids").map(modelOf));
  const isSlider = (control) => control.get("_model_name").endsWith("SliderModel");
  const played = controls.find((control) => control.model_id === model.get("played_id"));
  let main = played ?? controls.find(isSlider) ?? controls.find((control) => control.has("index"));

  const button = Object.assign(document.createElement("button"), { innerHTML: CORNERS });
  const explorer = () => el.closest(".mlsteps-explorer");
  const row = () => [...explorer().querySelectorAll(".mlsteps-controls > :not(.mlsteps-player)")];
  const isFilling = () => document.fullscreenElement?.contains(el) && document.fullscreenElement === explorer();
  const markMain = () => row().forEach((node, index) => node.classList.toggle("mlsteps-main", controls[index] === main));

  function fill() {
    const root = explorer();
    root.parentElement.style.minHeight = `${root.parentElement.offsetHeight}px`; // the page behind must not move
    root.style.setProperty("--mlsteps-aspect", model.get("aspect"));
    markMain();
    root.requestFullscreen();
  }
  function followScreen() {
    button.title = button.ariaLabel = isFilling() ? "Leave the full screen" : "Fill the screen";
    if (!isFilling()) explorer()?.parentElement?.style.removeProperty("min-height");
  }
  function followTouch({ target }) {
    if (!explorer()?.contains(target)) return;
    const touched = target.closest(".mlsteps-player") ? played : controls[row().findIndex((node) => node.contains(target))];
    if (touched && isSlider(touched)) main = touched;
    markMain();
  }
  function onKey(event) {
    if (!isFilling() || event.key === "Tab") return;
    const needsArrows = event.target.isContentEditable || event.target.matches(".mlsteps-handle");
    if (event.key === "Escape") document.exitFullscreen();
    else if (STEPS[event.key] && !(needsArrows && event.key.startsWith("Arrow"))) {
      if (main) stepper(main).step(STEPS[event.key]);
      event.preventDefault();
    } else if (explorer().contains(event.target)) return;
    event.stopImmediatePropagation(); // or the notebook behind takes the key as a command
  }

  button.onclick = () => (isFilling() ? document.exitFullscreen() : fill());
  el.append(button);
  followScreen();
  const listening = new AbortController();
  const listeners = { fullscreenchange: followScreen, pointerdown: followTouch, focusin: followTouch, keydown: onKey };
  for (const [event, listener] of Object.entries(listeners)) {
    window.addEventListener(event, listener, { capture: true, signal: listening.signal });
  }
  return () => listening.abort();
}

export default { render };
