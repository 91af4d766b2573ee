// Hosts a board in a Streamlit component. It is appended to the board's own script.

const boards = new WeakMap();

function loadPlotly(file) {
  // Relative to the address that the app was opened at, like Streamlit's own files.
  const src = new URL(file, performance.getEntriesByType("navigation")[0].name);
  return (window.thresholdLabPlotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror: reject }));
  }));
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  if (!boards.has(parentElement)) {
    const root = parentElement.appendChild(document.createElement("div"));
    boards.set(parentElement, new Board(root, { plotly: loadPlotly(data.plotly), exact: data.exact }));
  }
  const board = boards.get(parentElement);
  board.host.emit = (name) => setTriggerValue("emitted", name);
  board.host.commit = (value) => {
    board.sent = Date.now();
    setStateValue("moved", { value, stamp: board.sent });
  };
  board.load(data.packed).then(() => {
    // An answer to an earlier move must not undo a later one.
    const outdated = board.inHand || (board.sent && board.sent !== data.stamp);
    board.showValue(outdated ? board.value : data.value);
    board.recolour();
  });
  return () => {
    board.close();
    board.root.remove();
    boards.delete(parentElement);
  };
}
