/**
 * The median milliseconds of each side. Sides take turns of `perTurn` runs, so that a busy spell slows them alike, and
 * the first fifth of the turns only warms up. A side does its work, and returns a check that is run off the clock.
 */
export async function takeTurns(sides, { turns, perTurn = 1 }) {
  const entries = Object.entries(sides).map(([name, side]) => ({ name, side, times: [] }));
  for (let turn = -Math.ceil(turns / 4); turn < turns; turn++) {
    for (const { side, times } of entries.reverse()) {
      for (let run = 0; run < perTurn; run++) {
        const start = performance.now();
        const check = await side();
        if (turn >= 0) times.push(performance.now() - start);
        await check();
      }
    }
  }
  return Object.fromEntries(entries.map(({ name, times }) => [name, median(times)]));
}

/** A side that runs another `count` times at once. */
export function atOnce(count, side) {
  return async () => {
    const checks = await Promise.all(Array.from({ length: count }, () => side()));
    return () => Promise.all(checks.map((check) => check()));
  };
}

export function median(values) {
  return values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];
}
