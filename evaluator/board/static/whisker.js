// A dot on a track, with its interval as a bar. A table has dozens, which CSS variables would place too slowly.

/** `data-whisker="value low high"` has three columns, or numbers, each a share of the track. */
function whiskerReader(board, element) {
  const terms = element.dataset.whisker.split(" ").map((term) => (isNaN(term) ? () => board.lookUp(term) : () => term));
  return () => terms.map((read) => read()).join();
}

function drawWhisker(element, shares) {
  const [value, low, high] = shares.split(",").map(parseFloat);
  if (element.toggleAttribute("data-no-x", isNaN(value))) return;
  const length = high - low || 0;
  // A background's position is a share of the room that it leaves.
  element.style.backgroundPositionX = `${100 * value}%, ${(100 * low) / (1 - length) || 0}%`;
  element.style.backgroundSize = `10px 10px, ${100 * length}% 2px`;
}
