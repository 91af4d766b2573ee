// Hosts the course in one file. The part of the address after # says what is in view, as a link to Learn does.

const find = (selector) => document.querySelector(selector);
const contents = JSON.parse(find("[data-contents]").dataset.contents);
const menu = [...document.querySelectorAll("[data-lesson]")];
let board;

/** Keep the address in step, without adding to the history. */
function note(link, changes) {
  for (const [name, value] of Object.entries(changes)) value === null ? link.delete(name) : link.set(name, value);
  history.replaceState(null, "", `#${link}`);
}

function describe({ about: [name, ...facts], code }) {
  find(".tl-context > b").textContent = name;
  find(".tl-context > span").textContent = facts.join(" · ");
  find("#code").hidden = !code;
  find("#code > pre").textContent = code;
}

async function openLesson(board, link, entry) {
  const { scenes, shown } = contents.lessons[entry.dataset.lesson];
  const values = scenes.map((scene) => scene.start);
  let showing = scenes[link.get("scene") - 1] ? link.get("scene") - 1 : 0;
  if (link.has("at")) values[showing] = Number(link.get("at"));

  async function show() {
    describe(scenes[showing]);
    await board.load(scenes[showing].board);
    board.pick(link.get("pick")?.split(" ") ?? []);
    board.showValue(values[showing]);
  }
  board.host.commit = (value) => note(link, { at: (values[showing] = value) });
  board.host.choose = (choices) => note(link, { pick: Object.values(choices).join(" ") });
  board.host.emit = (emitted) => {
    const [action, number] = emitted.split(" ");
    if (action === "done") return entry.toggleAttribute("data-done", true);
    if (action === "next") return find('[data-step="1"]').click();
    const [scene, value] = action === "show" ? shown[number] : [Number(number), null];
    values[(showing = scene)] = value ?? values[scene];
    note(link, { scene: scene + 1, at: values[scene], pick: null });
    show();
  };
  await show();
}

/** The frames cover a grid of settings, the last changing fastest. The board gets one line through it. */
async function openPlayground(board, link) {
  const { playground } = contents;
  describe(playground);
  const { settings, frames } = await (playground.unpacked ??= unpack(playground.grid).then(JSON.parse));
  const size = settings.reduce((size, { values }) => size * values.length, 1);
  const stops = settings.map(({ parameter, start, values }) => {
    const gaps = values.map((value) => Math.abs(value - (link.get(parameter) ?? start)) || 0);
    return gaps.indexOf(Math.min(...gaps));
  });

  function show() {
    const moving = Math.max(0, settings.findIndex(({ name }) => name === link.get("slider")));
    const { name, parameter, values, positions, html } = settings[moving];
    const points = values.map((_, stop) =>
      stops.with(moving, stop).reduce((point, each, axis) => point * settings[axis].values.length + each, 0),
    );
    // A shorter column has one value for all thresholds.
    const along = (column) => points.map((point) => column[Math.floor((point * column.length) / size)]);
    const line = Object.fromEntries(Object.entries(frames).map(([key, column]) => [key, along(column)]));
    board.take({ html, frames: { ...line, value: values, label: line[`${name}_label`], position: positions } });
    board.show(stops[moving]);
    board.host.commit = (value) => {
      stops[moving] = board.stop;
      note(link, { [parameter]: value });
    };
  }
  board.host.emit = (slider) => {
    note(link, { slider });
    show();
  };
  show();
}

async function openGlossary(board) {
  describe(contents.glossary);
  await board.load(contents.glossary.board);
}

async function openAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const place = Math.max(0, menu.findIndex((entry) => entry.dataset.lesson === link.get("lesson")));
  const entry = menu[place];
  link.set("lesson", entry.dataset.lesson);
  for (const other of menu) other.ariaCurrent = other === entry ? "page" : null;
  entry.parentElement.scrollLeft = entry.offsetLeft - (innerWidth - entry.offsetWidth) / 2;
  for (const button of document.querySelectorAll("[data-step]")) {
    const other = menu[place + Number(button.dataset.step)];
    other ? (button.href = other.hash) : button.removeAttribute("href");
  }

  // A new board has no answers, so that a lesson can be asked again.
  board?.close();
  board = new Board(document.createElement("div"), { plotly });
  find("main").replaceChildren(board.root);
  const open = { playground: openPlayground, glossary: openGlossary }[entry.dataset.lesson] ?? openLesson;
  await open(board, link, entry);
}

addEventListener("hashchange", async () => {
  await openAddress();
  scrollTo(0, 0);
  find("main h1")?.focus({ preventScroll: true });
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => board.recolour());
await openAddress();
