// The JSON reader gives a number as a symbol where its digits matter.

/** A whole number's digits as written, unless rounding may have changed them. */
export function digitsOf(input: unknown): string | undefined {
  if (Number.isSafeInteger(input)) return String(input);
  const text = typeof input === "symbol" ? input.description! : "";
  return /^-?\d+$/.test(text) ? text : undefined;
}

/** The number that was meant, or undefined if `number` cannot hold it. */
export function exactly(input: unknown): number | undefined {
  const text = typeof input === "symbol" ? input.description! : undefined;
  const value = text === undefined ? (input as number) : Number(text);
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  if (!Number.isFinite(value)) return undefined;
  // Once parsed, only a short mantissa shows that no digits were lost.
  if (text === undefined)
    return /^-?[\d.]{1,16}e/.test(String(value)) ? value : undefined;
  const whole = /^(-?\d+)(?:\.0*)?$/.exec(text)?.[1];
  const isKept = whole
    ? BigInt(whole) === BigInt(value)
    : significant(text) === significant(String(value));
  return isKept ? value : undefined;
}

function significant(text: string): string | undefined {
  return /[1-9](?:\d*[1-9])?/.exec(text.replace(/e.*|\./gi, ""))?.[0];
}

export function isNumber(input: unknown): boolean {
  return typeof input === "number" || typeof input === "symbol";
}
