// Saves a chart as SVG or PNG. Its marks are HTML over the figure, so they are traced from the page into the file.

const PICTURES = ".tl-chart, .tl-period-chart, .tl-crowds, .tl-scroll:has(> .tl-squares)";
const NOT_PICTURED = ".tl-save, .tl-slider, .tl-choice, .tl-button, .tl-ends";
const PATH_STYLES = ["fill", "stroke", "stroke-width", "stroke-opacity", "stroke-linecap", "stroke-linejoin", "vector-effect"];
const PICTURE_MARGIN = 16;
/** A PNG is at least this wide, which is 300 dpi across a page. */
const PRINT_PIXELS = 2400;

function offerSaving(board) {
  for (const picture of board.all(PICTURES)) {
    const buttons = Object.assign(document.createElement("span"), { className: "tl-save" });
    for (const kind of ["PNG", "SVG"]) {
      const ariaLabel = `Save as ${kind}: ${picture.ariaLabel}`;
      const onclick = () => savePicture(board, picture, kind);
      buttons.append(Object.assign(document.createElement("button"), { textContent: kind, ariaLabel, onclick }));
    }
    picture.append(buttons);
  }
}

async function savePicture(board, picture, kind) {
  const svg = await pictureOf(board, picture);
  const href = URL.createObjectURL(kind === "SVG" ? serialised(svg) : await rasterised(svg));
  const name = picture.ariaLabel.split(/[:,]/)[0].toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60);
  Object.assign(document.createElement("a"), { href, download: `${name}.${kind.toLowerCase()}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const serialised = (svg) => new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });

async function rasterised(svg) {
  const scale = Math.max(2, Math.ceil(PRINT_PIXELS / svg.getAttribute("width")));
  // The board's own curves would keep their width in pixels, and so come out as hairlines.
  for (const path of svg.querySelectorAll("path[vector-effect=non-scaling-stroke]"))
    path.setAttribute("stroke-width", scale * parseFloat(path.getAttribute("stroke-width")));
  const image = Object.assign(new Image(), { src: URL.createObjectURL(serialised(svg)) });
  await image.decode();
  const canvas = new OffscreenCanvas(scale * image.width, scale * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}

/** The chart with its card's title and legend, unless it shares the card, and a line that says what it is of. */
async function pictureOf(board, picture) {
  const card = picture.closest(".tl-card");
  const isAlone = card && [...card.querySelectorAll(PICTURES)].filter((other) => other.checkVisibility()).length === 1;
  const subject = isAlone ? card : picture;
  const box = subject.getBoundingClientRect();
  const style = getComputedStyle(card ?? picture);
  const svg = shape("svg", { "font-family": style.fontFamily });
  const paper = svg.appendChild(shape("rect", { width: "100%", height: "100%", ...paint("fill", paperOf(picture)) }));
  const drawing = shape("g", { transform: `translate(${PICTURE_MARGIN - box.x} ${PICTURE_MARGIN - box.y})` });
  for (const child of subject.childNodes) await trace(child, drawing, board);

  const control = board.root.querySelector("[role=slider]");
  const about = [document.querySelector(".tl-context")?.textContent, control && `${control.ariaLabel} ${control.ariaValueText}`];
  const lines = about.filter(Boolean).flatMap((line) => line.trim().match(new RegExp(`.{1,${Math.floor(box.width / 6.5)}}(\\s|$)|\\S+`, "g")));
  const captions = lines.map((line, i) =>
    shape("text", { x: PICTURE_MARGIN + 8, y: box.height + 2 * PICTURE_MARGIN + 15 * i, "font-size": 11, opacity: 0.75, ...paint("fill", style.color) }, line),
  );
  paper.after(drawing, ...captions);
  svg.setAttribute("width", Math.ceil(box.width) + 2 * PICTURE_MARGIN);
  svg.setAttribute("height", Math.ceil(box.height) + 2 * PICTURE_MARGIN + 15 * lines.length);
  return svg;
}

function paperOf(element) {
  const probe = element.appendChild(document.createElement("i"));
  probe.style.color = "var(--tl-card)";
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

async function trace(node, into, board) {
  if (node instanceof Text) return traceText(node, into);
  if (!node.checkVisibility?.({ visibilityProperty: true }) || node.matches(NOT_PICTURED)) return;
  const [style, box] = [getComputedStyle(node), node.getBoundingClientRect()];
  if (style.opacity < 1) into = into.appendChild(shape("g", { opacity: style.opacity }));
  if (style.clipPath.startsWith("inset(")) into = clipped(inSight(node, style.clipPath), into, "reveal");
  if (node instanceof SVGPathElement) return into.append(outline(node, style));
  if (node.matches(".tl-plot")) {
    const address = await (await board.host.plotly).toImage(node, { format: "svg", width: box.width, height: box.height });
    const figure = new DOMParser().parseFromString(decodeURIComponent(address.slice(address.indexOf(",") + 1)), "image/svg+xml");
    return into.appendChild(shape("g", { transform: `translate(${box.x} ${box.y})` })).append(figure.documentElement);
  }
  if (node instanceof HTMLInputElement) return into.append(written(node.value, box, style));
  traceBox(box, style, into);
  if (node.matches(".tl-key")) {
    const sample = getComputedStyle(node, "::before");
    traceBox(new DOMRect(box.x, box.y + box.height / 2 - 1, parseFloat(sample.width), 0), sample, into);
  }
  if (style.overflow === "hidden") into = clipped(box, into, "cut-short");
  for (const child of node.childNodes) await trace(child, into, board);
}

/** The part of a layer that its `clip-path: inset(…)` leaves in sight. */
function inSight(layer, clipPath) {
  const probe = layer.appendChild(document.createElement("i"));
  Object.assign(probe.style, { position: "absolute", inset: clipPath.slice("inset(".length, -1) });
  const box = probe.getBoundingClientRect();
  probe.remove();
  return box;
}

/** A curve that the board draws itself, in the figure's own units. */
function outline(path, style) {
  const { a, b, c, d, e, f } = path.getScreenCTM();
  const copy = shape("path", { d: path.getAttribute("d") ?? "", transform: `matrix(${[a, b, c, d, e, f]})` });
  for (const name of PATH_STYLES) copy.setAttribute(name, style.getPropertyValue(name));
  return copy;
}

function clipped({ x, y, width, height }, into, kind) {
  return into.appendChild(shape("svg", { class: kind, x, y, width, height, viewBox: [x, y, width, height].join(" ") }));
}

function traceBox({ x, y, width, height, right, bottom }, style, into) {
  const radius = parseFloat(style.borderTopLeftRadius) * (style.borderTopLeftRadius.endsWith("%") ? width / 100 : 1);
  const fill = paint("fill", style.backgroundColor);
  if (fill["fill-opacity"]) into.append(shape("rect", { x, y, width, height, rx: radius, ...fill }));
  const edges = { Top: [x, y, right, y], Right: [right, y, right, bottom], Bottom: [x, bottom, right, bottom], Left: [x, y, x, bottom] };
  const thickness = (side) => parseFloat(style[`border${side}Width`]);
  const stroke = (side) => ({
    ...paint("stroke", style[`border${side}Color`]),
    "stroke-width": thickness(side),
    "stroke-dasharray": { dashed: "6 4", dotted: "2 3" }[style[`border${side}Style`]] ?? "none",
  });
  const sides = Object.keys(edges).filter(thickness);
  if (sides.length === 4) {
    const t = thickness("Top");
    const ring = { x: x + t / 2, y: y + t / 2, width: width - t, height: height - t, rx: radius };
    return into.append(shape("rect", { ...ring, fill: "none", ...stroke("Top") }));
  }
  for (const side of sides) into.append(shape("polyline", { points: edges[side].join(" "), ...stroke(side) }));
}

/** A line at a time, as the browser broke it. */
function traceText(node, into) {
  const [range, lines, style] = [new Range(), [], getComputedStyle(node.parentElement)];
  const sideways = style.writingMode === "sideways-lr";
  const across = sideways ? "x" : "y";
  const boxOf = (start, end) => (range.setStart(node, start), range.setEnd(node, end), range.getBoundingClientRect());
  for (const { 0: letter, index } of node.data.matchAll(/\S/gu)) {
    const [end, line] = [index + letter.length, lines.at(-1)];
    const level = boxOf(index, end)[across];
    if (line && Math.abs(line.level - level) < 4) line.end = end;
    else lines.push({ start: index, end, level });
  }
  for (const { start, end } of lines) {
    const box = boxOf(start, end);
    const level = sideways ? new DOMRect(box.x, box.bottom, box.height, box.width) : box;
    // Its length is fixed, since whoever opens the file may not have this font.
    const fit = { textLength: level.width, lengthAdjust: "spacingAndGlyphs" };
    if (sideways) fit.transform = `rotate(-90 ${box.x} ${box.bottom})`;
    if (level.width) into.append(written(node.data.slice(start, end).replace(/\s+/g, " "), level, style, fit));
  }
}

function written(text, box, style, fit = {}) {
  const font = { "font-size": style.fontSize, "font-weight": style.fontWeight, ...paint("fill", style.color) };
  return shape("text", { x: box.x, y: box.y + box.height / 2 + 0.34 * parseFloat(style.fontSize), ...font, ...fit }, text);
}

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, typeof value === "number" ? Number(value.toFixed(2)) : value);
  element.textContent = text;
  return element;
}

/** A computed colour, rgb(…) or a mix's color(srgb …), in the plain form that every SVG reader knows. */
function paint(property, colour) {
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+(e-\d+)?/g).map(Number);
  const channels = [red, green, blue].map((part) => Math.round(part * (colour.startsWith("color(") ? 255 : 1)));
  return { [property]: `rgb(${channels})`, [`${property}-opacity`]: alpha };
}
