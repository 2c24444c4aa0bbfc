// Shows the frame that matches the controls: at once if it was prepared, else when it arrives.

const FRAMES_KEPT = 150; // more than the kernel keeps, so what it has sent is still here
const PATIENCE_MS = 4000;
const GONE = "Python has stopped, or is out of reach. Run the cells again to bring this picture to life.";
const SLOW = "Waiting for Python. If it is stuck, press the stop button. If it has restarted, run the cells again.";
const NUDGE_PIXELS = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const keyOf = (state) =>
  JSON.stringify(state, (_, value) => (typeof value === "number" ? +value.toPrecision(10) : value));

function add(parent, tag, className) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

// Clicks, and a handle for each draggable point. Returns the function that follows a new frame.
function watchPointer(model, stage) {
  const [width, height] = model.get("size");
  const handles = [];
  let frame, held, count = 0;

  const send = (x, y, handle) => {
    model.set("pointer", { x, y, handle, count: count++ });
    model.save_changes();
  };
  // While Python is busy the trait is held back, and a later click on a control would overtake it.
  const sendNow = () => model.send({ pointer: model.get("pointer") });
  const fractions = (event) => {
    const box = stage.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height];
  };
  const inClickable = ([x, y]) =>
    frame?.clickable.some(([left, bottom, right, top]) => left < x && x < right && bottom < y && y < top);

  function place() {
    handles.forEach((handle, index) => {
      const point = held?.index === index ? held : frame.handles[index];
      handle.hidden = !point;
      if (point) Object.assign(handle.style, { left: `${100 * point.x}%`, bottom: `${100 * point.y}%` });
    });
  }
  function hold(index, x, y) {
    const inside = (value) => Math.min(Math.max(value, 0), 1);
    held = { index, x: inside(x), y: inside(y) };
    place();
    send(held.x, held.y, index);
  }
  function addHandle(index) {
    const handle = add(stage, "button", "mlsteps-handle");
    handle.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (handle.hasPointerCapture(event.pointerId)) hold(index, ...fractions(event));
    };
    handle.onlostpointercapture = handle.onblur = () => {
      if (held?.index !== index) return;
      held = undefined;
      sendNow();
      place();
    };
    handle.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      const [right, up] = ARROWS[event.key];
      const from = held ?? frame.handles[index];
      hold(index, from.x + (right * NUDGE_PIXELS) / width, from.y + (up * NUDGE_PIXELS) / height);
    };
    handles.push(handle);
  }

  stage.onclick = (event) => {
    if (handles.includes(event.target) || !inClickable(fractions(event))) return;
    send(...fractions(event), null);
    sendNow();
  };
  stage.onpointermove = (event) => (stage.style.cursor = inClickable(fractions(event)) ? "crosshair" : "");
  return (shown) => {
    frame = shown;
    while (handles.length < frame.handles.length) addHandle(handles.length);
    frame.handles.forEach(({ label }, index) => (handles[index].ariaLabel = `${label}: drag, or use the arrow keys`));
    place();
  };
}

// Tell the kernel of a move only once its prepared frame is painted, or the reply delays the painting.
function paintFirst(control, isPrepared) {
  const { save_changes } = Object.getPrototypeOf(control);
  control.save_changes = (callbacks) => {
    const save = () => save_changes.call(control, callbacks);
    if (isPrepared()) requestAnimationFrame(() => setTimeout(save));
    else save();
  };
}

// JupyterLab keeps a closed widget's comm for good, and through its handlers the widget and its views.
const ignore = () => {};
function letGo({ comm }) {
  comm?.on_msg(ignore);
  comm?.on_close(ignore);
}

async function render({ model: screen, el }) {
  const modelOf = (id) => screen.widget_manager.get_model(id);
  const model = await modelOf(screen.get("viewer_id"));
  const [width, height] = model.get("size");
  el.classList.add("mlsteps-viewer");
  const stage = add(el, "div", "mlsteps-stage");
  Object.assign(stage.style, { width: `${width}px`, aspectRatio: `${width} / ${height}` });
  let picture = add(stage, "span", "");
  const notice = add(stage, "pre", "mlsteps-notice");
  notice.role = "alert";
  const sentence = add(el, "p", "mlsteps-sentence");
  sentence.ariaLive = "polite";
  const followFrame = watchPointer(model, stage);

  const controls = await Promise.all(model.get("control_ids").map(modelOf));
  const presentKey = () => keyOf(controls.map((control) => control.get("index") ?? control.get("value")));
  const frames = new Map();
  let name = Math.random(); // under a new name, a view is sent every picture again
  let waiting, loading, arrivals = 0, latestShown = 0, wishes = 0, visible = false;

  function show(frame) {
    notice.textContent = model.comm_live === false ? GONE : (frame.error ?? "");
    if (frame.error) return void (sentence.textContent = "");
    if (picture !== frame.image) picture.replaceWith((picture = frame.image));
    sentence.textContent = frame.sentence;
    followFrame(frame);
  }

  function refresh() {
    const frame = frames.get(presentKey());
    el.ariaBusy = !frame;
    if (frame) {
      waiting = clearTimeout(waiting);
      latestShown = arrivals;
      show(frame);
    } else {
      waiting ??= setTimeout(() => (notice.textContent = model.comm_live === false ? GONE : SLOW), PATIENCE_MS);
    }
  }

  async function receive(message, answersAMove) {
    const frame = { ...message };
    const arrival = ++arrivals;
    const key = keyOf(frame.state);
    const isNews = () => frame.error || !(frames.get(key)?.density >= frame.density);
    if (frame.url && isNews()) {
      frame.image = Object.assign(new Image(), { src: frame.url, alt: frame.sentence, draggable: false, decoding: "sync" });
      // The old picture stays until the new one can be painted. Decoding ahead costs a screen refresh.
      await (loading = answersAMove ? new Promise((loaded) => (frame.image.onload = loaded)) : frame.image.decode());
    } else if (!frame.url && !frame.error) {
      await loading?.catch(ignore); // the kernel has sent this picture before
      if (!frames.get(key)?.image) {
        name = Math.random();
        return wish();
      }
    }
    const isStale = frame.epoch < model.get("epoch");
    if (!isStale && isNews()) {
      frames.delete(key);
      frames.set(key, frame);
      if (frames.size > FRAMES_KEPT) frames.delete(frames.keys().next().value);
    }
    if (frames.has(presentKey())) return refresh();
    // The controls have moved on, or a cell has run since: this is still the best picture so far.
    const best = isStale ? frame : frames.get(key);
    if (answersAMove && arrival > latestShown && (best?.image || best?.error)) {
      waiting = clearTimeout(waiting);
      latestShown = arrival;
      show(best);
    }
  }

  function wish(control = null) {
    const density = stage.clientWidth * devicePixelRatio > 1.1 * width ? 2 : 1;
    model.set("wish", { viewer: name, density, control, count: wishes++ });
    model.save_changes();
  }
  function wishForTouchedControl(event) {
    const row = [...(root?.querySelectorAll(".mlsteps-controls > :not(.mlsteps-player)") ?? [])];
    const index = row.findIndex((control) => control.contains(event.target));
    if (index >= 0 && index !== touched) wish((touched = index));
  }
  let root, touched;
  const onScreen = new IntersectionObserver((entries) => {
    visible = entries.at(-1).isIntersecting;
    if (!visible) return;
    wish();
    if (root || !(root = el.closest(".mlsteps-explorer"))) return;
    Object.assign(root, { role: "group", ariaLabel: model.get("title") });
    root.addEventListener("focusin", wishForTouchedControl);
    // Not pointerover, which also fires when the page scrolls under a mouse at rest.
    root.addEventListener("pointermove", wishForTouchedControl);
    for (const menu of root.querySelectorAll("select")) menu.dataset.lmSuppressShortcuts = "true"; // as for a handle
    for (const slider of root.querySelectorAll(".widget-slider")) {
      slider.querySelector("[tabindex]")?.setAttribute("aria-label", slider.querySelector("label").textContent);
    }
  });
  onScreen.observe(el);
  const resized = new ResizeObserver(() => visible && wish());
  resized.observe(stage);

  for (const control of controls) {
    control.on("change:value change:index", refresh);
    paintFirst(control, () => frames.has(presentKey()));
  }
  const listeners = Object.entries({
    "change:frame": () => receive(model.get("frame"), true),
    "msg:custom": (message) => receive(message, false),
    comm_live_update: () => {
      notice.textContent = model.comm_live ? "" : GONE;
      refresh();
    },
    "change:epoch": () => {
      frames.clear();
      touched = undefined;
      if (visible) wish();
    },
  });
  for (const [event, listener] of listeners) model.on(event, listener);
  for (const id of model.get("part_ids")) modelOf(id).then((part) => part.off("destroy", letGo).on("destroy", letGo), ignore);
  receive(model.get("frame"), true);
  // JupyterLab tells its widgets of a restart or a crash, but not of a shutdown.
  const shutdown = model.widget_manager.kernel?.disposed;
  const onShutdown = () => (model.comm_live = false);
  shutdown?.connect(onShutdown);

  return () => {
    shutdown?.disconnect(onShutdown);
    clearTimeout(waiting);
    el.replaceChildren();
    root?.removeEventListener("focusin", wishForTouchedControl);
    root?.removeEventListener("pointermove", wishForTouchedControl);
    onScreen.disconnect();
    resized.disconnect();
    for (const [event, listener] of listeners) model.off(event, listener);
    for (const control of controls) {
      control.off("change:value change:index", refresh);
      delete control.save_changes;
    }
  };
}

export default { render };
