/** `1 tool`, `2 tools`. */
export function counted(count: number | string, noun: string): string {
  return `${count} ${noun}${Number(count) === 1 ? "" : "s"}`;
}

/** The distinct texts, a line each, or undefined if there are none. */
export function joinText(...parts: (string | undefined)[]): string | undefined {
  const texts = parts.filter(Boolean);
  return texts.length > 1 ? [...new Set(texts)].join("\n") : texts[0];
}

/** Property names and steps such as `[]`, as `` `lines[].sku` ``. */
export function quotePath(steps: readonly string[]): string {
  return `\`${steps.join(".").replaceAll(".[", "[")}\``;
}
