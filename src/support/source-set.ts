import { posix } from "node:path";
import type { Outline } from "./outline.js";

/** A tsconfig's `paths` entry such as `@/*`, and where it leads, both without the star. */
export type Alias = [prefix: string, target: string];

const stemOf = (path: string): string =>
  path.replace(/(\.d)?\.[cm]?[jt]sx?$/, "");

export const isRelative = (specifier: string): boolean =>
  /^\.\.?(\/|$)/.test(specifier);

/**
 * The files that a tsconfig lists. All of them are in the program anyway, so
 * an import of one by another brings nothing in, and needs no resolver.
 */
export class SourceSet {
  readonly files: string[];
  readonly aliases: Alias[];
  readonly #byStem: Map<string, string>;

  constructor(files: string[], aliases: Alias[]) {
    this.files = files;
    this.aliases = aliases.toSorted(([a], [b]) => b.length - a.length);
    this.#byStem = new Map(files.map((file) => [stemOf(file), file]));
  }

  /** The file of the set that an import plainly names. */
  fileNamed(specifier: string, from: string): string | undefined {
    const stem = stemOf(this.#pathOf(specifier, from)).replace(/\/$/, "");
    return this.#byStem.get(stem) ?? this.#byStem.get(`${stem}/index`);
  }

  /**
   * All that the set means to a tool that depends on none of its files: which
   * imports lead out of it, and which files have tools or act from afar, in
   * the order in which the compiler merges them.
   */
  summary(outlineOf: (file: string) => Outline | undefined): string {
    const outward = new Set<string>();
    const notable: unknown[] = [];
    const seen = new Set<string>();
    const visit = (file: string): void => {
      if (seen.has(file)) return;
      seen.add(file);
      const {
        imports = [],
        mentionsTools,
        mentionsGuards,
        ...rest
      } = outlineOf(file) ?? {};
      for (const [specifier, kind] of imports) {
        const target = this.fileNamed(specifier, file);
        if (target) visit(target);
        else outward.add(`${kind} ${this.#pathOf(specifier, file)}`);
      }
      if (mentionsTools) outward.add(`tools ${file}`);
      if (mentionsGuards) outward.add(`guards ${file}`);
      if (Object.keys(rest).length > 0) notable.push([file, rest]);
    };
    this.files.forEach(visit);
    return JSON.stringify([[...outward].sort(), notable]);
  }

  #pathOf(specifier: string, from: string): string {
    if (isRelative(specifier))
      return posix.join(posix.dirname(from), specifier);
    const alias = this.aliases.find(([prefix]) => specifier.startsWith(prefix));
    return alias ? alias[1] + specifier.slice(alias[0].length) : specifier;
  }
}
