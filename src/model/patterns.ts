/** Escapes that the `u` flag takes anywhere. */
const NEEDED_ESCAPE = /[A-Za-z0-9^$\\.*+?()[\]{}|/]/;

/**
 * A regular expression as the `u` flag wants it, which validators use. That
 * flag refuses needless escapes such as `\_`, and the bare dash in `[\w-.]`.
 */
export function toUnicodePattern(source: string): string | SyntaxError {
  const mended = source.replace(/\[(?:\\.|[^\]\\])*\]|\\./gsu, (part) =>
    part.startsWith("[")
      ? part.replace(
          /\\[wdsWDS]-(?!\])|(?<!^\[\^?)-(?=\\[wdsWDS])|\\./gsu,
          mendInClass,
        )
      : mendEscape(part),
  );
  try {
    RegExp(mended, "u");
    return mended;
  } catch (error) {
    return error as SyntaxError;
  }
}

function mendInClass(token: string): string {
  if (token === "\\-") return token;
  return token.endsWith("-") ? `${token.slice(0, -1)}\\-` : mendEscape(token);
}

function mendEscape(escape: string): string {
  const character = escape.slice(1);
  return NEEDED_ESCAPE.test(character) ? escape : character;
}
