// While a slider moves, what is folded away or off the screen waits until it pauses or comes into sight.

/** Longer than any frame, or a slow machine would catch up after every step. */
const CATCH_UP_MS = 500;
const outOfSight = new WeakSet();
/** The boards that have left something unwritten. In a report, one slider moves several. */
const behind = new Set();
/** The board that was last dragged or played. */
let moved;
let catchingUp;

const sight = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) outOfSight[isIntersecting ? "delete" : "add"](target);
  if (changes.some((change) => change.isIntersecting)) catchUp();
});

/** The row or card that this element waits with. A slider's value and the counts never wait. */
function watchedPart(element) {
  if (element.matches("[data-live], [role=slider]")) return null;
  // A row that the slider shows and hides would have its old text for a frame.
  const part = element.parentElement.closest("tr:not([data-attrs]), [data-row], .tl-card");
  if (part) sight.observe(part);
  return part;
}

/** Writes what has changed and can be seen, or with `all` whatever has changed. */
function writeBindings(board, all = !(moved?.dragging || moved?.playing)) {
  for (const binding of board.bindings) {
    if (!all && outOfSight.has(binding.part)) continue;
    const value = binding.read();
    if (value !== binding.shown) binding.write((binding.shown = value));
  }
  if (all) return behind.delete(board);
  behind.add(board);
  clearTimeout(catchingUp);
  catchingUp = setTimeout(catchUp, CATCH_UP_MS);
}

function catchUp() {
  for (const board of behind) writeBindings(board, true);
}
