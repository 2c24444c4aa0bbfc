// The strip under the slides: where we are, what Python is doing, and buttons for a mouse.

export function addFooter(slides) {
  const footer = Object.assign(document.createElement("nav"), { className: "mlsteps-footer", ariaLabel: "Slides" });
  const add = (tag, properties) => footer.appendChild(Object.assign(document.createElement(tag), properties));
  const addButton = (textContent, title, onclick) => add("button", { textContent, title, ariaLabel: title, onclick });

  const { contents } = slides;
  const sections = add("select", { ariaLabel: "Section", onchange: () => slides.goTo(+sections.value) });
  sections.append(...contents.map(({ title, number }) => new Option(title, number)));
  const status = add("span", { className: "mlsteps-status", role: "status" });
  const code = addButton("Code", "Show or hide the code (C)", () => slides.toggleCode());
  const run = addButton("Run", "Run this slide's code (Shift + Enter)", () => slides.run());
  addButton("Run all", "Run the whole lesson again", () => slides.runAll());
  addButton("‹", "Previous slide", () => slides.goTo(slides.number - 1));
  const place = add("span", { className: "mlsteps-place" });
  addButton("›", "Next slide", () => slides.goTo(slides.number + 1));

  slides.addEventListener("change", () => {
    const { number, cells, running } = slides;
    sections.selectedIndex = contents.findLastIndex((section) => section.number <= number);
    status.textContent = running ? "Running…" : (slides.trouble ?? "");
    code.hidden = !cells.some(({ node }) => node.matches("[data-kind=picture], [data-kind=explorer], .mlsteps-kept"));
    run.hidden = !cells.some(({ model }) => model.type === "code");
    place.textContent = `${number + 1} / ${slides.starts.length}`;
    footer.ariaBusy = running > 0;
  });
  slides.panel.node.append(footer);
  slides.announce();
  footer.ariaBusy = true; // until the lesson has run
  status.textContent = "Starting Python…";
}
