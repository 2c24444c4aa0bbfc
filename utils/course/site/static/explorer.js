// Play back a recorded explorer. A frame's `state` holds the position of each control.

(() => {
  const REACH = 6; // frames loaded ahead on each side, for the control in use; others get one
  const PICTURES_KEPT = 120;

  const pictures = new Map(); // by address, the least recently wanted first

  function load(address) {
    let picture = pictures.get(address);
    if (!picture) {
      const image = Object.assign(new Image(), { src: address, decoding: "sync" });
      picture = { image, ready: false };
      picture.decoded = image.decode().then(
        () => (picture.ready = true),
        () => pictures.delete(address), // so that the next move tries again
      );
    }
    pictures.delete(address);
    pictures.set(address, picture);
    if (pictures.size > PICTURES_KEPT) pictures.delete(pictures.keys().next().value);
    return picture;
  }

  const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));

  /** Which frame a move leads to. Not every state has one. */
  class Frames {
    constructor({ frames, controls, play }) {
      Object.assign(this, { frames, controls, play });
    }

    /** Where control `i` belongs in `to`, if left alone. A run at its end stays at its end. */
    resting(from, to, i) {
      const position = from.state[i];
      if (i !== this.play || from.last === undefined) return position;
      return position > 0 && position === from.last ? to.last : Math.min(position, to.last);
    }

    /** The controls, besides `moved`, that must give way to get from one frame to another. */
    displaced(from, to, moved) {
      return [...to.state.keys()].filter((i) => i !== moved && to.state[i] !== this.resting(from, to, i));
    }

    /** The frames that control `i` reaches with every other left alone. */
    line(from, i) {
      return this.frames.filter((to) => !this.displaced(from, to, i).length);
    }

    /** The nearest frame with control `i` at `position`. With `onwards`, it must not stay put. */
    nearest(from, i, position, onwards) {
      const line = this.line(from, i);
      // A long slider takes larger steps rather than disturb the others.
      let found = this.controls[i].long && line.length > 2 ? line : this.frames;
      const direction = Math.sign(position - from.state[i]);
      if (onwards) found = found.filter((to) => Math.sign(to.state[i] - from.state[i]) === direction);
      const upheaval = (to, j) => {
        const { kind, stops } = this.controls[j];
        return kind === "slider" ? 1 + Math.abs(to.state[j] - this.resting(from, to, j)) / stops.length : 3;
      };
      // Missing by an eighth of a long slider is as bad as moving another; a short one must not miss.
      const { long, stops } = this.controls[i];
      const miss = (to) => Math.abs(to.state[i] - position) * (long ? 8 / stops.length : 100);
      const cost = (to) => this.displaced(from, to, i).reduce((sum, j) => sum + upheaval(to, j), miss(to));
      return found.length ? least(found, cost) : from;
    }
  }

  function bringToLife(root) {
    const recording = JSON.parse(root.querySelector("script").textContent);
    const { controls, play } = recording;
    const frames = new Frames(recording);
    const elements = [...root.querySelectorAll(".control")];
    const [sentence, remark] = [".sentence", ".remark"].map((name) => root.querySelector(name));
    const buttons = root.querySelector("form").elements;
    let shown = recording.frames[recording.opening];
    let wanted = shown; // ahead of `shown` while its picture loads
    let dragging = false;
    let timer;

    const lastOf = (frame, i) => (i === play ? frame.last : undefined) ?? controls[i].stops.length - 1;

    function setControls(frame) {
      frame.state.forEach((position, i) => {
        const input = elements[i].querySelector("input, select");
        const { kind, stops } = controls[i];
        if (kind === "switch") input.checked = position === 1;
        else if (kind === "buttons") elements[i].querySelectorAll("input")[position].checked = true;
        else if (kind === "menu") input.value = position;
        else {
          Object.assign(input, { max: lastOf(frame, i), value: position });
          input.setAttribute("aria-valuetext", stops[position]);
        }
      });
    }

    /** Picture, sentence and readouts change together, and only once the picture is decoded. */
    function paint(frame, image, message) {
      const old = root.querySelector("img");
      const [width, height] = recording.size;
      // Two explorers may share a picture, and one element cannot be in two places.
      const fresh = image.isConnected && image !== old ? image.cloneNode() : image;
      Object.assign(fresh, { width, height, alt: frame.sentence });
      if (fresh !== old) old.replaceWith(fresh);
      sentence.textContent = frame.sentence;
      remark.textContent = message;
      frame.state.forEach((position, i) => {
        elements[i].querySelector(".readout span")?.replaceChildren(controls[i].stops[position]);
      });
      shown = frame;
    }

    async function show(frame, message) {
      wanted = frame;
      setControls(frame);
      const picture = load(frame.picture);
      root.setAttribute("aria-busy", true);
      if (!picture.ready) await picture.decoded;
      if (wanted !== frame) return;
      if (picture.ready) paint(frame, picture.image, message);
      else {
        pause();
        setControls((wanted = shown));
        remark.textContent = "That picture could not be loaded.";
      }
      root.setAttribute("aria-busy", false);
    }

    function preload(inUse) {
      controls.forEach(({ kind }, i) => {
        const gap = (to) => Math.abs(to.state[i] - wanted.state[i]);
        const line = frames.line(wanted, i).sort((a, b) => gap(a) - gap(b));
        const count = i === inUse || kind !== "slider" ? 2 * REACH : 2;
        for (const frame of line.slice(0, count + 1)) load(frame.picture);
      });
    }

    async function move(i, position) {
      if (position === wanted.state[i]) return;
      const frame = frames.nearest(wanted, i, position, !dragging);
      const displaced = frames.displaced(wanted, frame, i).map((j) => {
        const { kind, label, stops } = controls[j];
        return kind === "switch" ? label : `${label} to ${stops[frame.state[j]]}`;
      });
      let message = "";
      if (displaced.length) message = `That combination needs Python, so this also changed ${displaced.join(" and ")}.`;
      else if (frame.state[i] !== position) message = `Here, finer steps of ${controls[i].label} need Python.`;
      else if (dragging) message = remark.textContent; // or it would be gone before it was read
      await show(frame, message);
      setTimeout(() => wanted === frame && preload(i), 20); // after the picture is on the screen
    }

    const atEnd = () => wanted.state[play] === lastOf(wanted, play);
    const step = (by) => move(play, Math.min(Math.max(wanted.state[play] + by, 0), lastOf(wanted, play)));

    function pause() {
      timer = clearInterval(timer);
      if (play !== null) buttons.play.textContent = "Play";
      sentence.setAttribute("aria-live", "polite");
    }

    function start() {
      if (atEnd()) move(play, 0);
      buttons.play.textContent = "Pause";
      sentence.setAttribute("aria-live", "off");
      timer = setInterval(() => {
        if (wanted === shown) step(1);
        if (atEnd()) pause();
      }, 1000 * recording.seconds);
    }

    elements.forEach((element, i) => {
      element.oninput = ({ target }) => move(i, Number(target.type === "checkbox" ? target.checked : target.value));
      element.onpointerdown = ({ target }) => (dragging = target.type === "range");
      element.addEventListener("focusin", () => preload(i));
    });
    for (const type of ["pointerup", "pointercancel", "keydown"]) {
      addEventListener(type, () => setTimeout(() => (dragging = false)));
    }
    root.querySelector("form").onsubmit = (event) => event.preventDefault();
    if (play !== null) {
      buttons.back.onclick = () => (pause(), step(-1));
      buttons.step.onclick = () => (pause(), step(1));
      buttons.play.onclick = () => (timer ? pause() : start());
    }
    setControls(shown);
    root.setAttribute("aria-busy", false);
    new IntersectionObserver((entries) => (entries.at(-1).isIntersecting ? preload(play ?? 0) : pause())).observe(root);
  }

  document.querySelectorAll(".explorer:has(form)").forEach(bringToLife);
})();
