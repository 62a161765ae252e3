/** One line of the report. `ratio` is above 1 where Toolwright is ahead. */
export interface Row {
  work: string;
  ours: string;
  peer: string;
  ratio: number;
  target?: number;
}

export type Step = () => unknown;

export const median = (values: number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1]!;

export async function elapsed(step: Step): Promise<number> {
  const start = performance.now();
  await step();
  return performance.now() - start;
}

export function duration(ms: number): string {
  const [unit, factor] =
    ms >= 1 ? ["ms", 1] : ms >= 0.001 ? ["µs", 1e3] : ["ns", 1e6];
  return `${Number((ms * factor).toPrecision(3))} ${unit}`;
}

interface Race {
  ours: Step;
  peer: Step;
  target?: number;
  rounds?: number;
  /** How many operations one step is. */
  count?: number;
  /** Runs before each of our steps, and is not timed. */
  before?: Step;
}

/** Alternates the two, so that a busy machine slows both. The first round warms up. */
export async function race(
  work: string,
  { ours, peer, target, rounds = 5, count = 1, before }: Race,
): Promise<Row> {
  const pairs: [number, number][] = [];
  for (let round = 0; round <= rounds; round++) {
    await before?.();
    const pair: [number, number] = [await elapsed(ours), await elapsed(peer)];
    if (round > 0) pairs.push(pair);
  }
  return {
    work,
    ours: duration(median(pairs.map(([mine]) => mine)) / count),
    peer: duration(median(pairs.map(([, theirs]) => theirs)) / count),
    ratio: median(pairs.map(([mine, theirs]) => theirs / mine)),
    target,
  };
}
