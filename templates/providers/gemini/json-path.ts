const STEP =
  /\.([^.[]+)|\[(\d+)\]|\['((?:\\.|[^'\\])*)'\]|\["((?:\\.|[^"\\])*)"\]/g;

/** The keys of an RFC 9535 path to one value, such as `$.lines[0]['a b']`. */
export function pathKeys(path: string): (string | number)[] {
  return Array.from(path.matchAll(STEP), ([, name, index, single, double]) =>
    index
      ? Number(index)
      : (name ?? (single ?? double ?? "").replace(/\\(u....|.)/g, unescape)),
  );
}

/**
 * Replaces the value at a path, making the objects and arrays on the way. False
 * if the path does not fit what is there, or skips an element.
 */
export function update(
  root: object,
  keys: readonly (string | number)[],
  change: (old: unknown) => unknown,
): boolean {
  let owner = root as Record<string | number, unknown>;
  for (const [at, key] of keys.entries()) {
    const fits = Array.isArray(owner)
      ? typeof key === "number" && key <= owner.length
      : typeof key === "string" && Object(owner) === owner;
    if (!fits) return false;
    const next = keys[at + 1];
    const isOwn = Object.prototype.hasOwnProperty.call(owner, key);
    const old = isOwn ? owner[key] : undefined;
    const value =
      next === undefined
        ? change(old)
        : (old ?? (typeof next === "number" ? [] : {}));
    if (isOwn) owner[key] = value;
    else {
      const own = { writable: true, enumerable: true, configurable: true };
      Object.defineProperty(owner, key, { value, ...own });
    }
    owner = value as typeof owner;
  }
  return keys.length > 0;
}

function unescape(escape: string, code: string): string {
  return /^(u[\da-fA-F]{4}|[bfnrt])$/.test(code)
    ? (JSON.parse(`"${escape}"`) as string)
    : code;
}
