/**
 * `{ ...base, ...more }` for hot paths. In Node 20, each object that a spread
 * adds keys to gets a hidden class of its own, which slows all that reads it.
 */
export function extend<Base extends object, More extends object>(
  base: Base,
  more: More,
): Base & More {
  return Object.assign({}, base, more);
}
