// `@requireAny zip, street + city`: a call gives every argument of at least one set.

export type ArgumentSets = string[][];

const NAME = /"(?:[^"\\]|\\.)*"|[^\s,+"]+/g;

/** Undefined unless the text is sets of names, with `+` within a set and commas between them. */
export function parseSets(text: string): ArgumentSets | undefined {
  const outline = text.replace(NAME, "n").replace(/\s/g, "");
  if (!/^n([,+]n)*$/.test(outline)) return undefined;
  try {
    const names = Array.from(text.matchAll(NAME), ([name]): string =>
      name.startsWith('"') ? JSON.parse(name) : name,
    );
    return outline
      .split(",")
      .map((set) => set.split("+").map(() => names.shift()!));
  } catch {
    return undefined;
  }
}

/** As the tag has them. Any but a plain name is in quotes. */
export function printSets(sets: ArgumentSets): string {
  const print = (name: string) =>
    /^[\w$-]+$/.test(name) ? name : JSON.stringify(name);
  return sets.map((set) => set.map(print).join(" + ")).join(", ");
}

/** Completes "Give …", for descriptions and for failures alike. */
export function describeSets(sets: ArgumentSets): string {
  const choices = sets.map((set) => set.join(" with "));
  return `at least one of: ${choices.join("; ")}`;
}
