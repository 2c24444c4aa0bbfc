// Makes a slide fit its frame, giving up the least that will do. What still overflows, scrolls.

const TYPE = { sparse: 32, usual: 26, snug: 24, smallest: 20 }; // pixels at 1280 × 720
const PICTURE = { largest: 1.7, usual: 0.96, smallest: 0.6 }; // times its size in the notebook
const PICTURE_STEP = 0.02;

export function fit(frame, cells, answer) {
  const overflows = () => frame.scrollHeight > frame.clientHeight || cells.some(isTooWide);
  const pictures = cells.flatMap((cell) => [...cell.querySelectorAll(".jp-RenderedImage img, .mlsteps-stage")]);
  for (const picture of pictures) {
    const width = parseFloat(picture.style.width) || picture.getAttribute("width") || picture.naturalWidth;
    picture.style.setProperty("--natural", width);
  }
  const sparse = frame.classList.contains("mlsteps-sparse");
  const size = { type: sparse ? TYPE.sparse : TYPE.usual, picture: PICTURE.largest };
  const apply = () => cells.forEach((cell) => Object.entries(size).forEach(([name, value]) => cell.style.setProperty(`--${name}`, value)));
  function shrink(name, least, step) {
    while (size[name] - step > least - 1e-6 && overflows()) {
      size[name] -= step;
      apply();
    }
  }

  for (const cell of cells) cell.classList.remove("mlsteps-set-aside", "mlsteps-too-wide");
  apply();
  if (pictures.length) shrink("picture", PICTURE.usual, PICTURE_STEP);
  shrink("type", TYPE.snug, 1);
  for (const cell of cells.filter(isTooWide)) cell.classList.add("mlsteps-too-wide");
  // A long answer takes the place of what comes before it, nearest first.
  for (const cell of answer ? cells.slice(0, cells.indexOf(answer)).reverse() : []) {
    if (overflows()) cell.classList.add("mlsteps-set-aside");
  }
  if (pictures.length) shrink("picture", PICTURE.smallest, PICTURE_STEP);
  shrink("type", TYPE.smallest, 1);
}

function isTooWide(cell) {
  const blocks = cell.querySelectorAll(".jp-RenderedHTMLCommon, div:has(> table), mjx-container[display]");
  return [...blocks].some((block) => block.scrollWidth > block.clientWidth + 1);
}
