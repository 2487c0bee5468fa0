export const oneTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The median of the ratios within each round that both ran, so that a slow minute counts against both. */
export function timeRatio(runs = [], baseRuns = []) {
  const ratios = runs
    .slice(0, baseRuns.length)
    .map(({ seconds }, round) => seconds / baseRuns[round].seconds);
  return ratios.length > 0 ? median(ratios) : undefined;
}
