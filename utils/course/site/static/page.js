// Enlarge pictures, let a keyboard reach whatever scrolls, and go to a search's match.

addEventListener("DOMContentLoaded", () => {
  for (const button of document.querySelectorAll("button.enlarge")) {
    const figure = button.closest(".explorer, .chart");
    button.onclick = () => button.setAttribute("aria-pressed", figure.classList.toggle("enlarged"));
  }

  const watcher = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const tall = target.style.maxHeight && target.scrollHeight > target.clientHeight;
      if (tall || target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  const wide = "pre, .output, .output div, .table-wrapper, .math-wrapper, .formula, .picture";
  for (const element of document.querySelectorAll(wide)) watcher.observe(element);
  document.fonts.addEventListener("loadingdone", () => {
    for (const formula of document.querySelectorAll(".formula")) {
      watcher.unobserve(formula);
      watcher.observe(formula);
    }
  });
});

// Sphinx marks a search's matches on a timer, and announces nothing.
addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector("article");
  new MutationObserver((_, watcher) => {
    watcher.disconnect();
    const matches = [...article.querySelectorAll(".highlighted")];
    const match = matches.find((element) => !element.closest("details")) ?? matches[0];
    if (!match || location.hash) return;
    match.closest("details")?.setAttribute("open", "");
    match.scrollIntoView({ block: "center", behavior: "instant" });
  }).observe(article, { subtree: true, childList: true });
});
