function wordsOf(name: string): string[] {
  return (
    name.match(/\p{Lu}{2,}s?(?!\p{Ll})\d*|\p{Lu}?[\p{Ll}\p{Lo}\d]+|\p{Lu}/gu) ??
    []
  );
}

export function snakeCase(name: string): string {
  return wordsOf(name).join("_").toLowerCase();
}

export function pascalCase(name: string): string {
  if (!/[^A-Za-z\d]/.test(name))
    return name.charAt(0).toUpperCase() + name.slice(1);
  return name.replace(/(?:[^A-Za-z\d]+|^)([A-Za-z\d]?)/g, (_, first: string) =>
    first.toUpperCase(),
  );
}

/** `Billing` gives `billing`, and `APIClient` gives `apiClient`. */
export function lowerFirstWord(name: string): string {
  const [first = ""] = wordsOf(name);
  return name.replace(first, first.toLowerCase());
}

/** Hands out names, numbering those that are taken. */
export class UniqueNames {
  readonly #uses = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    for (const name of taken) this.#uses.set(name, 1);
  }

  take(wanted: string): string {
    let count = this.#uses.get(wanted);
    if (!count) {
      this.#uses.set(wanted, 1);
      return wanted;
    }
    let name = wanted;
    const joint = /\d$/.test(wanted) ? "_" : "";
    while (this.#uses.has(name)) name = `${wanted}${joint}${++count}`;
    this.#uses.set(wanted, count).set(name, 1);
    return name;
  }
}

/** Words that nothing declared in a module may be named. */
export const RESERVED_WORDS: readonly string[] =
  `arguments await break case catch class const continue debugger default delete do else enum eval
  export exports extends false finally for function if implements import in instanceof interface let
  module new null package private protected public require return static super switch this throw
  true try typeof undefined var void while with yield`.split(/\s+/);
