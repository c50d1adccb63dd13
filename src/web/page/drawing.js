// A section's drawing, to pan and zoom. It is shown as an image, in which nothing can run.

import { make } from "./dom.js";

const STEP = 1.3;
const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 30];
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [40, 0], ArrowRight: [-40, 0], ArrowUp: [0, 40], ArrowDown: [0, -40] };

/** The stage's children. @param {string} src @param {string} alt */
export function drawing(src, alt) {
  const image = make("img", { src, alt, hidden: true });
  const sheet = make("div", { className: "sheet", tabIndex: 0, role: "group", ariaLabel: "Drawing. Arrow keys pan, plus and minus zoom, 0 fits." }, image);
  /** The size as a multiple of the one that fits, and the shift of the centre in pixels. */
  let [zoom, x, y] = [1, 0, 0];

  function place() {
    if (!image.naturalWidth) return;
    const { clientWidth: roomX, clientHeight: roomY } = sheet;
    const scale = zoom * Math.min(roomX / image.naturalWidth, roomY / image.naturalHeight);
    const [width, height] = [scale * image.naturalWidth, scale * image.naturalHeight];
    const [left, top] = [(roomX - width) / 2 + x, (roomY - height) / 2 + y];
    // Resized and not transformed, so that lines stay sharp.
    Object.assign(image.style, { width: `${width}px`, height: `${height}px`, left: `${left}px`, top: `${top}px` });
    image.hidden = false;
  }

  /** @param {number} dx @param {number} dy */
  function pan(dx, dy) {
    [x, y] = [x + dx, y + dy];
    place();
  }

  /** Zooms about a point measured from the centre. @param {number} factor */
  function magnify(factor, aboutX = 0, aboutY = 0) {
    const by = Math.min(MOST_ZOOM, Math.max(LEAST_ZOOM, zoom * factor)) / zoom;
    zoom *= by;
    pan((by - 1) * (x - aboutX), (by - 1) * (y - aboutY));
  }

  function fit() {
    [zoom, x, y] = [1, 0, 0];
    place();
  }

  image.onload = place;
  new ResizeObserver(place).observe(sheet);
  sheet.ondblclick = fit;
  sheet.onpointerdown = (event) => sheet.setPointerCapture(event.pointerId);
  sheet.onpointermove = (event) => event.buttons !== 0 && event.isPrimary && pan(event.movementX, event.movementY);
  sheet.onwheel = (event) => {
    event.preventDefault();
    const notches = Math.max(-1, Math.min(1, event.deltaY / 100));
    magnify(STEP ** -notches, event.offsetX - sheet.clientWidth / 2, event.offsetY - sheet.clientHeight / 2);
  };
  sheet.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) pan(...ARROWS[event.key]);
    else if (["+", "=", "-"].includes(event.key)) magnify(event.key === "-" ? 1 / STEP : STEP);
    else if (event.key === "0") fit();
    else return;
    event.preventDefault();
  };
  const buttons = [
    make("button", { ariaLabel: "Zoom in", onclick: () => magnify(STEP) }, "+"),
    make("button", { ariaLabel: "Zoom out", onclick: () => magnify(1 / STEP) }, "−"),
    make("button", { onclick: fit }, "Fit"),
  ];
  return [sheet, make("div", { className: "zoom" }, ...buttons)];
}
