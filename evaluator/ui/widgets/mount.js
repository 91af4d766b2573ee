// Hosts a board in a Streamlit component. It is appended to the board's own script.

const boards = new WeakMap();

/** Streamlit gives a component no word of the connection, but marks its state on the app's element. */
const CONNECTION = "data-test-connection-state";
const app = document.querySelector(`[${CONNECTION}]`);
const isConnected = () => app.getAttribute(CONNECTION) === "CONNECTED";

/** A lesson's answers stay with the tab, so that they outlast another lesson, a reload or a new mounting. */
function keepAnswers(board, key) {
  const answers = board.all(".tl-answer");
  if (!answers.length || answers[0].ontoggle) return;
  const name = `threshold-lab-${key}`;
  const given = JSON.parse(sessionStorage[name] ?? "[]");
  answers.forEach((answer, place) => {
    answer.open ||= Boolean(given[place]);
    answer.ontoggle = () => (sessionStorage[name] = JSON.stringify(answers.map((each) => each.open)));
  });
}

function mount(parentElement, data) {
  const root = parentElement.appendChild(document.createElement("div"));
  const board = new Board(root, { plotly: loadPlotly(data.plotly), exact: data.exact });
  // What is sent while the connection is down is lost, so the last move goes again once it is back.
  board.watcher = new MutationObserver(() => {
    if (board.unanswered && isConnected()) board.host.commit(board.unanswered.value, board.unanswered.typed, board.unanswered.lower);
  });
  board.watcher.observe(app, { attributeFilter: [CONNECTION] });
  return board;
}

export default function ({ parentElement, data, setStateValue, setTriggerValue }) {
  if (!boards.has(parentElement)) boards.set(parentElement, mount(parentElement, data));
  const board = boards.get(parentElement);
  board.host.emit = (name) => {
    // A press is lost with its page, but a value is not.
    const [, row, text] = name.match(/^cut (\d+) (.*)/) ?? [];
    if (row) setStateValue("row", { move: [Number(row), text], stamp: Date.now() });
    else setTriggerValue("emitted", name);
  };
  board.host.choose = (choices) => data.picked && board.host.emit(["pick", ...Object.values(choices)].join(" "));
  board.host.commit = (value, typed, lower) => {
    // With nobody to evaluate a typed value, the nearest stop stands in for it meanwhile.
    if (!isConnected()) board.showValue(value);
    board.unanswered = { value, typed, lower, stamp: Date.now() };
    setStateValue("moved", board.unanswered);
  };
  board.load(data.packed).then(() => {
    if (data.packed !== board.packed) return; // a newer board came while this one was unpacked
    if (board.unanswered && board.unanswered.stamp === data.stamp) {
      const { typed, lower } = board.unanswered;
      const entry = board.entries.find((each) => isLower(each) === (typed === null));
      if (data.refusal && entry) refuse(Object.assign(entry, { value: typed ?? lower.typed }), data.refusal);
      board.unanswered = null;
    }
    keepAnswers(board, data.key);
    if (data.picked && board.pickedOn !== board.html) board.pick(data.picked);
    board.pickedOn = board.html;
    if (data.focus) board.all("h1")[0].focus({ preventScroll: true });
    // An answer to an earlier move must not undo a later one.
    if (board.inHand || board.unanswered) board.showValue(board.value);
    else board.showValue(data.value, data.lower);
    board.recolour();
  });
  return () => {
    board.watcher.disconnect();
    board.close();
    board.root.remove();
    boards.delete(parentElement);
  };
}
