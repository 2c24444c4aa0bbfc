// Back, Step and Play for one slider.

async function render({ model, el }) {
  el.classList.add("mlsteps-player");
  const slider = await model.widget_manager.get_model(model.get("slider_id"));
  const { step, rewind, atEnd } = stepper(slider);
  let timer;

  function pause() {
    timer = clearInterval(timer);
    playButton.textContent = "Play";
  }
  function play() {
    if (atEnd()) rewind();
    playButton.textContent = "Pause";
    timer = setInterval(() => {
      step(1);
      if (atEnd()) pause();
    }, 1000 * model.get("seconds"));
  }
  function addButton(textContent, onclick) {
    const className = "jupyter-button";
    return el.appendChild(Object.assign(document.createElement("button"), { textContent, onclick, className }));
  }

  addButton("Back", () => (pause(), step(-1)));
  addButton("Step", () => (pause(), step(1)));
  const playButton = addButton("Play", () => (timer ? pause() : play()));
  return pause;
}

export default { render };
