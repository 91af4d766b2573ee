// What the pointer and the keyboard do to a board.

const KEY_STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e9, End: 1e9 };
const REST_MS = 250;
const SWEEP_MS = 7000;

function listen(board) {
  const on = (type, selector, handle) =>
    board.root.addEventListener(type, (event) => {
      const element = event.target.closest(selector);
      if (element && board.owns(element)) handle(board, element, event);
    });
  on("pointerdown", "[data-pick]", drag);
  on("keydown", "[role=slider]", step);
  on("focusout", "[role=slider]", () => board.resting && board.commit()); // ahead of the click that follows
  on("input", "[data-entry]", (_, entry) => {
    entry.dataset.typing = true;
    entry.setCustomValidity("");
  });
  on("change", "[data-entry]", (_, entry) => entry.dataset.typing && enter(board, entry));
  on("keydown", "[data-entry]", (_, entry, event) => event.key === "Enter" && enter(board, entry));
  on("focusout", "[data-entry]", (_, entry) => delete entry.dataset.typing);
  on("change", "[data-choice]", () => {
    board.readChoices();
    board.show(board.stop);
    board.host.choose?.(board.choices);
  });
  on("click", "[data-go]", (_, button) => {
    stopPlaying(board);
    board.showValue(Number(button.dataset.go), Number(button.dataset.goFrom ?? board.lower));
    board.commit();
  });
  on("click", "[data-scroll]", (_, button) => board.all(button.dataset.scroll)[0].scrollIntoView({ block: "nearest" }));
  on("click", "[data-play]", play);
  on("click", "[data-emit]", (_, element) => board.host.emit?.(element.dataset.emit));
  for (const type of ["pointerover", "focusin"]) on(type, "[data-part]", light);
  for (const type of ["pointerout", "focusout"]) on(type, "[data-part]", () => light(board));
}

/** Follow the pointer to the stop whose mark is nearest on the screen. */
function drag(board, area, start) {
  if (start.button) return;
  stopPlaying(board);
  const box = area.getBoundingClientRect();
  const style = getComputedStyle(area);
  const axes = pairs(area.dataset.pick).map(([axis, column]) => {
    const [low, high] = [0, 1].map((end) => Number(style.getPropertyValue(`--${axis}${end}`)));
    const [origin, length] = axis === "x" ? [box.left, box.width] : [box.bottom, -box.height];
    const pixel = (value) => (value === null ? NaN : origin + (length * (value - low)) / (high - low));
    return { pointer: axis === "x" ? "clientX" : "clientY", column, pixel };
  });
  const distanceFrom = (event) => {
    const along = axes.map(({ pointer, column, pixel }) => ({ at: event[pointer], marks: board.column(column), pixel }));
    return (stop) => along.reduce((sum, { at, marks, pixel }) => sum + (pixel(marks[stop]) - at) ** 2, 0);
  };
  const pointedAt = (event) => board.nearest(distanceFrom(event));
  // On a chart the pointer takes the nearer handle, or where they meet the one on its own side.
  const isNearer = distanceFrom(start)(board.lowerStop) < distanceFrom(start)(board.stop) || pointedAt(start) < board.lowerStop;
  const takesLower = area.role === "slider" ? isLower(area) : board.hasBand && isNearer;
  const show = (stop) => (takesLower ? board.showLower(stop) : board.show(stop));
  const follow = (event) => show(pointedAt(event));

  const before = takesLower ? board.lowerStop : board.stop;
  board.dragging = true;
  moved = board;
  area.setPointerCapture(start.pointerId);
  area.onpointermove = follow;
  area.onpointercancel = () => show(before); // the touch was a scroll after all
  area.onlostpointercapture = () => {
    area.onpointermove = null;
    board.dragging = false;
    board.commit();
  };
  start.preventDefault(); // no text selection, and the keyboard carries on from here
  board.all(`[role=slider]${takesLower ? "[data-lower]" : ""}`)[0]?.focus({ preventScroll: true, focusVisible: false });
  // Taking hold of the thumb must not nudge a typed or chosen value.
  if (!start.target.closest(".tl-thumb")) follow(start);
}

function step(board, slider, event) {
  if (!(event.key in KEY_STEPS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  stopPlaying(board);
  if (isLower(slider)) board.showLower(board.lowerStop + KEY_STEPS[event.key]);
  else board.show(board.stop + KEY_STEPS[event.key]);
  clearTimeout(board.resting);
  board.resting = setTimeout(() => board.commit(), REST_MS);
}

function enter(board, entry) {
  const value = typedNumber(entry.value.trim(), Number(entry.dataset.entry));
  const isRead = Number.isFinite(value);
  if (!isRead && !board.host.exact) return refuse(entry, "Type a number, such as 0.35 or 35%, with no thousands separator.");
  delete entry.dataset.typing;
  stopPlaying(board);
  const show = () => (isLower(entry) ? board.showLower(board.stopAt(value)) : board.showValue(value));
  if (!board.host.exact) {
    show();
    return board.commit();
  }
  const typed = entry.value;
  if (board.frames.value.includes(value) && !(isLower(entry) && value > board.value)) show();
  if (isLower(entry)) board.commit(board.value, null, typed);
  else board.commit(isRead ? value : board.value, typed);
}

function refuse(entry, reason) {
  entry.dataset.typing = true;
  entry.setCustomValidity(reason);
  entry.reportValidity();
}

/** Finds the nearest stop where no Python is at hand to read the text. "1,234" could be either of two numbers. */
function typedNumber(typed, whole = 1) {
  const text = typed.replace("−", "-");
  if (!text || /^-?[1-9]\d{0,2},\d{3}$/.test(text)) return NaN;
  return Number(text.replace(",", ".").replace(/\s*%$/, "e-2")) * (text.endsWith("%") ? whole : 1);
}

/** Sweep through every stop, in the direction that the button names. Pressing again pauses. */
function play(board, button) {
  if (stopPlaying(board)) return board.commit();
  const last = board.frames.value.length - 1;
  const [start, end] = button.dataset.play === "down" ? [last, 0] : [0, last];
  const from = board.stop === board.pausedAt && board.stop !== end ? board.stop : start;
  const stride = matchMedia("(prefers-reduced-motion: reduce)").matches ? Math.ceil(last / 8) : 1;
  const began = performance.now();
  const advance = (now) => {
    const moved = stride * Math.floor((last * Math.max(0, now - began)) / SWEEP_MS / stride);
    board.show(from + Math.sign(end - start) * moved);
    board.playing = requestAnimationFrame(advance);
    if (board.stop === end && stopPlaying(board)) board.commit();
  };
  button.toggleAttribute("data-playing", true);
  moved = board;
  advance(began);
}

function stopPlaying(board) {
  if (!board.playing) return false;
  cancelAnimationFrame(board.playing);
  Object.assign(board, { playing: null, pausedAt: board.stop });
  for (const button of board.all("[data-play]")) button.removeAttribute("data-playing");
  return true;
}

/** Light the cells in a metric's numerator and denominator, and fade the rest. With no metric, restore them. */
function light(board, metric) {
  for (const element of board.all("[data-cell]")) {
    const has = (cells) => cells.split(" ").includes(element.dataset.cell);
    if (!metric) delete element.dataset.light;
    else element.dataset.light = has(metric.dataset.part) ? "part" : has(metric.dataset.whole) ? "whole" : "faded";
  }
}
