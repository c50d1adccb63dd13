"use strict";
// Runs after a frame report's own scripts, and rearranges its scene as one large view with a row of choices.

(() => {
  const view = forcesView;
  const modeShapes = scene.modes.map((mode) => rows(unpack(mode.moved), 6));
  const modeMenu = document.createElement("select");
  modeMenu.append(...scene.modes.map((mode, index) => new Option(`${index + 1}: ${mode.period.toPrecision(3)} s`)));
  modeMenu.onchange = () => view.render();

  /** @param {string} tag @param {string} className @param {(Node | string)[]} children */
  function box(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const menus = {
    case: box("label", "", "Case", caseMenu),
    force: box("label", "", "Force", forceMenu),
    mode: box("label", "", "Mode", modeMenu),
    scope: box("label", "", "View", sliceMenu),
  };

  /** How each view is drawn, and the menus that bear on it.
   * @type {Record<string, {draw?: (view: View) => void, uses: HTMLElement[]}>} */
  const views = {
    Model: {
      draw() {
        view.structure(INK);
        view.caption("Drag or use the arrow keys to turn it. Scroll, or press + and −, to zoom; 0 resets.");
      },
      uses: [menus.scope],
    },
    Loads: { draw: drawLoads, uses: [menus.case, menus.scope] },
    Deflected: { draw: shapeView.draw, uses: [menus.case, menus.scope] },
    Forces: { draw: drawForces, uses: [menus.case, menus.force, menus.scope] },
    Modes: {
      draw() {
        drawShape(view, modeShapes[modeMenu.selectedIndex]);
        view.caption("The mode's shape, to no scale.");
      },
      uses: [menus.mode, menus.scope],
    },
    Tables: { uses: [menus.case] },
  };
  if (modeShapes.length === 0) delete views.Modes;

  const picture = /** @type {HTMLElement} */ (view.canvas.parentElement);
  const member = box("div", "member", box("p", "", element("member-name"), "Click another, or press N for the next."), element("member"));
  const tables = box("div", "tables", box("h3", "", "Story drifts and shears"), element("drifts"), box("h3", "", "Reactions"), element("reactions"), element("piers"));
  const caption = element("caption");
  const buttons = Object.keys(views).map((name) => Object.assign(box("button", "quiet", name), { onclick: () => show(name) }));
  document.body.replaceChildren(
    box("nav", "", ...buttons),
    box("div", "menus", ...Object.values(menus), caption),
    picture,
    member,
    tables,
    // Our own style, and the data from which the report reads each case when it is chosen.
    ...document.body.querySelectorAll("style, script"),
  );

  /** @param {string} name */
  function show(name) {
    const { draw, uses } = views[name];
    for (const button of buttons) button.ariaPressed = String(button.textContent === name);
    for (const menu of Object.values(menus)) menu.hidden = !uses.includes(menu);
    [caption.hidden, picture.hidden, member.hidden, tables.hidden] = [!uses.includes(menus.case), !draw, name !== "Forces", Boolean(draw)];
    view.draw = draw ?? view.draw;
    showMember();
    parent.postMessage(name, "*");
  }

  const { canvas } = view;
  const home = view.turn;
  /** @type {Record<string, [number, number]>} */
  const ARROWS = { ArrowLeft: [-20, 0], ArrowRight: [20, 0], ArrowUp: [0, -20], ArrowDown: [0, 20] };
  Object.assign(canvas, { tabIndex: 0, ariaLabel: "The frame. Arrow keys turn it, plus and minus zoom, 0 resets." });
  canvas.addEventListener("wheel", (event) => event.ctrlKey || view.zoom(event), { passive: false });
  canvas.onkeydown = (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key in ARROWS) {
      view.drag(...ARROWS[key]);
    } else if (["+", "=", "-"].includes(key)) {
      const { x, y, width, height } = canvas.getBoundingClientRect();
      canvas.dispatchEvent(new WheelEvent("wheel", { deltaY: key === "-" ? 1 : -1, clientX: x + width / 2, clientY: y + height / 2 }));
    } else if (key === "0") {
      [view.turn, view.lens] = [home, [1, 0, 0]];
      view.render();
    } else if (key.toLowerCase() === "n") {
      const seen = members.filter(view.sees);
      chosen = seen.at((seen.indexOf(chosen) + (event.shiftKey ? -1 : 1)) % seen.length) ?? chosen;
      showMember();
    } else {
      return;
    }
    event.preventDefault();
  };

  sliceMenu.selectedIndex = 0;
  const wanted = location.hash.slice(1);
  show(Object.hasOwn(views, wanted) ? wanted : "Model");
})();
