// A review band's figures that depend on both handles: two looked-up columns, added or subtracted.

const digits = (value, decimals) => value.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
const threeDigits = (value) => String(Number(value.toPrecision(3)));

/** As `formats.py` writes them. `unit` has # where the number goes. */
const WRITERS = {
  count: (value) => (Math.abs(value - Math.round(value)) < 1e-6 ? digits(Math.abs(value), 0) : value >= 10 ? digits(value, 1) : threeDigits(value)),
  percent: (share) => `${digits(100 * share, share > 1e-12 && share < 0.001 ? Math.ceil(-Math.log10(share)) - 2 : 1)}%`,
  money(value, unit) {
    const size = Math.abs(value) < 1e-9 ? 0 : Math.abs(value);
    const text = size >= 100 ? digits(size, 0) : size >= 0.1 ? digits(size, 2).replace(/\.00$/, "") : threeDigits(size);
    return (size && value < 0 ? "-" : "") + unit.replace("#", text);
  },
  saving: (value, unit) => `${WRITERS.money(Math.abs(value), unit)} ${value < -1e-9 ? "lost" : "saved"}`,
};

/** `data-sum="from.caught -caught"` is the first at the lower handle, less the second at the threshold. */
function sumReader(board, element) {
  const terms = element.dataset.sum.split(" ").map((term) => (term.startsWith("-") ? [-1, term.slice(1)] : [1, term]));
  return () => terms.reduce((sum, [sign, column]) => sum + sign * board.lookUp(column), 0);
}
