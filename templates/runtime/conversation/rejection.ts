/**
 * A run's own copy of an error, with `fields` added. An SDK may give one error
 * object to many requests, so what one run writes on it, all would read. The
 * fields are not enumerable, so a logged error shows no conversation.
 */
export function rejection(thrown: unknown, fields: object): Error {
  const error =
    Object(thrown) === thrown
      ? copyError(thrown as object)
      : Object.assign(new Error("The request failed."), { cause: thrown });
  for (const [key, value] of Object.entries(fields))
    defineField(error, key, value, false);
  return error;
}

/**
 * A class's getters and methods may use private fields, which only the original
 * has. So each getter is read from the original, and each method bound to it.
 */
function copyError(original: object): Error {
  const copy = new Error();
  const seen = new Set<PropertyKey>(["constructor", "__proto__"]);
  let owner: object | null = original;
  while (owner && owner !== Error.prototype && owner !== Object.prototype) {
    const isOwn = owner === original;
    for (const key of Reflect.ownKeys(owner)) {
      if (seen.has(key)) continue;
      seen.add(key);
      try {
        const value = Reflect.get(original, key);
        const isMethod = !isOwn && typeof value === "function";
        const listed = {}.propertyIsEnumerable.call(original, key);
        defineField(copy, key, isMethod ? value.bind(original) : value, listed);
      } catch {
        // A getter that throws must not take the place of the real failure.
      }
    }
    owner = Object.getPrototypeOf(owner);
  }
  return Object.setPrototypeOf(copy, Object.getPrototypeOf(original));
}

function defineField(
  error: Error,
  key: PropertyKey,
  value: unknown,
  enumerable: boolean,
): void {
  const field = { value, enumerable, configurable: true, writable: true };
  Object.defineProperty(error, key, field);
}
