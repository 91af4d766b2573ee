// One Plotly figure on a board. It is drawn once it has room, and then only a heatmap's shading changes.

class Chart {
  constructor(element, board) {
    Object.assign(this, { element, board });
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(element);
  }

  /** The figure, with its CSS variables turned into the colours that they have here and now. */
  figure() {
    const probe = this.element.appendChild(document.createElement("i"));
    const colours = {};
    const json = this.element.dataset.figure.replace(/(?<=")var\(--tl-[\w-]+\)(?=")/g, (name) => {
      probe.style.color = name;
      return (colours[name] ??= getComputedStyle(probe).color);
    });
    probe.remove();
    return json;
  }

  async draw() {
    const Plotly = await this.board.host.plotly;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width) return;
    const json = this.figure();
    if (this.drawn === (this.drawn = `${width} ${height} ${json}`)) return;
    const { data, layout } = JSON.parse(json);
    const config = { staticPlot: !layout.scene, displayModeBar: false };
    await Plotly.react(this.element, data, { ...layout, width, height }, config);
    Object.assign(this, { Plotly, shown: null });
    this.shade();
  }

  /** Plotly takes longer than a frame on a slow machine, so the shading waits for the slider to pause. */
  follow() {
    if (!this.element.dataset.shading) return;
    clearTimeout(this.pause);
    const { stop } = this.board;
    // A slow frame is no pause. If the pointer has moved on meanwhile, that arrives before the next one.
    this.pause = setTimeout(() => requestAnimationFrame(() => stop === this.board.stop && this.shade()), 100);
  }

  shade() {
    const column = this.element.dataset.shading;
    if (!this.Plotly || !column) return;
    const z = this.board.column(column)[this.board.stop];
    if (this.shown !== (this.shown = JSON.stringify(z))) this.Plotly.restyle(this.element, { z: [z] }, [0]);
  }

  close() {
    this.observer.disconnect();
    this.Plotly?.purge(this.element);
    this.Plotly = null;
  }
}
