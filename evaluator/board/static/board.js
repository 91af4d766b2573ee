// The board looks up the current stop and moves things. Every number that it shows was worked out in Python.

/** The text inside a gzipped, base64 string. */
function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

/** "x:recall y:precision" as [["x", "recall"], ["y", "precision"]]. */
const pairs = (text) => text.split(" ").map((pair) => pair.split(":"));

const isLower = (element) => "lower" in element.dataset;

class Board {
  /**
   * The host gives `plotly`, a promise of plotly.js. It may also give `commit(value)`, called when the control
   * comes to rest; `emit(name)`, called when a `data-emit` element is pressed; and `exact`, if it will read
   * the text that `commit(value, typed)` gives it, and answer with a board that stops there. With a review
   * band, `commit` also gets the lower handle's `{ value, typed }`.
   * `choose(choices)` is called when a `data-choice` button is picked.
   */
  constructor(root, host) {
    Object.assign(this, { root, host, charts: [], rows: [], bindings: [], stop: 0, lower: Infinity });
    root.classList.add("tl");
    listen(this);
  }

  /** Show a packed board. One that differs only in its stops keeps its elements, focus and charts. */
  async load(packed) {
    if (packed === this.packed) return this.loading;
    this.packed = packed;
    this.loading = unpack(packed).then((text) => {
      if (packed === this.packed) this.take(JSON.parse(text));
    });
    return this.loading;
  }

  take({ html, frames }) {
    this.frames = frames;
    if (html !== this.html) this.build(html);
    for (const slider of this.all("[role=slider]"))
      Object.assign(slider, { ariaValueMin: frames.value[0], ariaValueMax: frames.value.at(-1) });
  }

  build(html) {
    const kept = ["details", "input[type=radio]"].map((kind) => [kind, this.all(kind)]);
    const focused = this.all("[tabindex], input").indexOf(document.activeElement);
    this.close();
    this.root.innerHTML = this.html = html;
    for (const [kind, before] of kept) {
      const after = this.all(kind);
      if (after.length === before.length)
        after.forEach((element, i) => Object.assign(element, { open: before[i].open, checked: before[i].checked }));
    }
    this.all("[tabindex], input")[focused]?.focus({ preventScroll: true });
    this.charts = this.all("[data-figure]").map((element) => new Chart(element, this));
    this.cases = this.all("[data-up-to]").map((element) => ({ element, upTo: Number(element.dataset.upTo) }));
    offerSaving(this);
    this.entries = this.all("[data-entry]");
    this.hasBand = this.all("[data-lower]").length > 0;
    this.rows = openRows(this);
    this.bind();
    this.readChoices();
  }

  bind() {
    const bind = (element, read, write) => this.bindings.push({ part: watchedPart(element), read, write });
    const bindColumn = (element, column, write) => bind(element, () => this.lookUp(column), write);
    for (const element of this.all("[data-sum]")) {
      const { as, unit } = element.dataset;
      const node = element.appendChild(document.createTextNode(""));
      bind(element, sumReader(this, element), (sum) => (node.data = WRITERS[as](sum, unit)));
    }
    for (const element of this.all("[data-text]")) {
      const node = element.appendChild(document.createTextNode(""));
      bindColumn(element, element.dataset.text, (text) => (node.data = text));
    }
    for (const element of this.all("[data-whisker]"))
      bind(element, whiskerReader(this, element), (shares) => drawWhisker(element, shares));
    for (const element of this.all("[data-vars]"))
      for (const [name, column] of pairs(element.dataset.vars)) {
        const [variable, flag] = [`--${name}`, `data-no-${name}`];
        let isNull = false;
        bindColumn(element, column, (value) => {
          element.style.setProperty(variable, value);
          if (isNull !== (value === null)) isNull = element.toggleAttribute(flag);
        });
      }
    for (const element of this.all("[data-attrs]"))
      for (const [name, column] of pairs(element.dataset.attrs))
        bindColumn(element, column, (value) =>
          value === null || value === false ? element.removeAttribute(name) : element.setAttribute(name, value),
        );
  }

  /** A column's name may hold `{choice}`, which stands for the value of the checked `data-choice` button. */
  readChoices() {
    this.choices = Object.fromEntries(this.all("[data-choice]:checked").map((e) => [e.dataset.choice, e.value]));
  }

  /** Check the `data-choice` buttons that have these values. */
  pick(values) {
    for (const button of this.all("[data-choice]")) if (values.includes(button.value)) button.checked = true;
    this.readChoices();
  }

  column(name) {
    return this.frames[name] ?? this.frames[name.replace(/\{(\w+)\}/g, (_, choice) => this.choices[choice])];
  }

  /** At the current stop, or with "from." before the name at the lower handle's. */
  lookUp(name) {
    return name.startsWith("from.") ? this.column(name.slice(5))[this.lowerStop] : this.column(name)[this.stop];
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)].filter((element) => this.owns(element));
  }

  /** What lies within one of its rows is that row's. */
  owns(element) {
    return element.parentElement.closest(".tl") === this.root;
  }

  /** The stop at which `distance(stop)` is least. */
  nearest(distance) {
    let [best, least] = [this.stop, Infinity];
    for (let stop = 0; stop < this.frames.value.length; stop++) {
      const gap = distance(stop);
      if (gap < least) [best, least] = [stop, gap];
    }
    return best;
  }

  stopAt(value) {
    return this.nearest((stop) => Math.abs(this.frames.value[stop] - value));
  }

  showValue(value, lower = this.lower) {
    this.lower = lower ?? Infinity;
    this.show(this.stopAt(value));
  }

  /** The lower handle stops at the threshold. */
  showLower(stop) {
    this.lower = this.frames.value[Math.max(0, Math.min(stop, this.stop))];
    this.show(this.stop);
  }

  show(stop) {
    this.stop = stop = Math.max(0, Math.min(stop, this.frames.value.length - 1));
    this.value = this.frames.value[stop];
    // The threshold pushes the lower handle along, which springs back until they are released.
    this.lowerStop = this.hasBand && this.lower < this.value ? this.stopAt(this.lower) : stop;
    for (const chart of this.charts) chart.follow();
    writeBindings(this);
    const lower = this.lookUp("from.value");
    for (const each of this.cases) {
      const state = this.value <= each.upTo ? "tl-on" : lower <= each.upTo ? "tl-in-review" : "";
      if (state === each.state) continue;
      if (each.state) each.element.classList.remove(each.state);
      if ((each.state = state)) each.element.classList.add(state);
    }
    placeRows(this);
    for (const entry of this.entries)
      if (!entry.dataset.typing) entry.value = this.lookUp(isLower(entry) ? "from.label" : "label");
  }

  commit(value = this.value, typed = null, typedLower = null) {
    clearTimeout(this.resting);
    this.resting = null;
    catchUp();
    if (this.hasBand) this.lower = this.lookUp("from.value");
    this.host.commit?.(value, typed, this.hasBand ? { value: this.lower, typed: typedLower } : null);
  }

  /** While the user is moving the control, the host must not move it back. */
  get inHand() {
    return Boolean(this.dragging || this.resting || this.playing);
  }

  /** Redraw after the page's colours have changed. */
  recolour() {
    for (const chart of this.charts) chart.draw();
  }

  close() {
    cancelAnimationFrame(this.playing);
    this.playing = null;
    for (const { part } of this.bindings.splice(0)) if (part) sight.unobserve(part);
    for (const chart of this.charts) chart.close();
  }
}
