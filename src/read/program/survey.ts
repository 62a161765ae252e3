import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { ts } from "ts-morph";
import type { Import, ImportKind, Outline } from "../../support/outline.js";
import { isRelative, type SourceSet } from "../../support/source-set.js";
import {
  isInPackage,
  isInside,
  type TrackedFs,
} from "../../support/tracked-fs.js";
import type { Resolver } from "./resolver.js";

/** A file that adds to a module which has a file of its own. */
export interface Augmentation {
  file: string;
  specifier: string;
  target: string;
}

/**
 * Every file of the whole program, found from outlines with nothing parsed,
 * and which of them can change a type without being imported for it.
 */
export class Survey {
  /** Each file's place in the program, which decides how declarations merge. */
  readonly order = new Map<string, number>();
  /** The files that declare globals, or add to a module that has no file. */
  readonly globals = new Set<string>();
  /** The files that say `declare module`, by the name or pattern that follows. */
  readonly ambientModules = new Map<string, string[]>();
  readonly augmentations: Augmentation[] = [];
  /** The names in `/// <reference lib>`. */
  readonly libraries = new Set<string>();
  readonly #imports = new Map<string, [target: string, kind: ImportKind][]>();
  readonly #fs: TrackedFs;
  readonly #resolver: Resolver;
  readonly #sources: SourceSet;

  constructor(sources: SourceSet, resolver: Resolver, fs: TrackedFs) {
    this.#fs = fs;
    this.#resolver = resolver;
    this.#sources = sources;
    for (const file of sources.files) this.add(file);
    const { options, host } = resolver;
    const from = `${host.getCurrentDirectory()}/types.ts`;
    for (const name of ts.getAutomaticTypeDirectiveNames(options, host))
      this.add(resolver.types(name, from));
  }

  /** Takes in a file and all that it brings. */
  add(file: string | undefined): void {
    if (!file || this.#imports.has(file)) return;
    const targets: [string, ImportKind][] = [];
    this.#imports.set(file, targets);
    const outline = this.outlineOf(file);
    for (const [kind, name] of outline.references ?? [])
      if (kind === "lib") this.libraries.add(name);
      else if (kind === "types") this.add(this.#resolver.types(name, file));
      else this.add(this.#referenced(name, file));
    for (const each of [...this.#jsxImports(file), ...outline.imports]) {
      const target = this.#resolve(each, file);
      if (!target) continue;
      targets.push([target, each[1]]);
      this.add(target);
    }
    this.#classify(file, outline);
    this.order.set(file, this.order.size);
    // A linked package's sources count on its own declaration files.
    for (const other of this.#resolver.linked.declarationsBeside(file))
      this.add(other);
  }

  /** Equal for two surveys if each tool has the same files acting on it from afar. */
  summary(): string {
    const { globals, ambientModules, augmentations, libraries } = this;
    const outlines = [...globals].map((file) => [file, this.outlineOf(file)]);
    return JSON.stringify([
      outlines,
      [...ambientModules],
      augmentations,
      [...libraries],
    ]);
  }

  outlineOf(file: string): Outline {
    const isOutput = isInside(this.#fs.out!, file);
    return (!isOutput && this.#fs.outline(file)) || { imports: [] };
  }

  actsFromAfar(file: string): boolean {
    const { globals, augments, declares } = this.outlineOf(file);
    return !!(globals ?? augments ?? declares);
  }

  sizeOf(file: string): number {
    return this.#fs.size(file);
  }

  /** The files that one passes on with `export *`. */
  starExportsOf(file: string): string[] {
    return this.#importsOf(file, (kind) => kind === "star");
  }

  /** The files that one imports for its own use, and does not just pass on. */
  usedBy(file: string): string[] {
    return this.#importsOf(
      file,
      (kind) => kind === "static" || kind === "call",
    );
  }

  #importsOf(
    file: string,
    accepts: (kind: ImportKind) => boolean = () => true,
  ): string[] {
    const imports = this.#imports.get(file) ?? [];
    return imports
      .filter(([, kind]) => accepts(kind))
      .map(([target]) => target);
  }

  /** A file, and all that it imports, directly or not. */
  withImports(file: string): Set<string> {
    const found = new Set([file]);
    for (const each of found)
      for (const target of this.#importsOf(each)) found.add(target);
    return found;
  }

  #classify(file: string, outline: Outline): void {
    if (outline.globals) this.globals.add(file);
    for (const name of outline.declares ?? []) {
      const files = this.ambientModules.get(name) ?? [];
      this.ambientModules.set(name, [...files, file]);
    }
    for (const name of outline.augments ?? []) {
      const target = this.#resolve([name, "static"], file);
      if (target) this.augmentations.push({ file, specifier: name, target });
      // It may as well be for an ambient module, which comes before any file.
      if (!target || isBuiltin(name)) this.globals.add(file);
    }
  }

  #resolve([specifier, kind]: Import, from: string): string | undefined {
    if (!isInPackage(from)) {
      const listed = this.#sources.fileNamed(specifier, from);
      if (listed) return listed;
    } else if (!isRelative(specifier) && isBuiltin(specifier)) return undefined;
    const resolver = this.#resolver;
    return resolver.typedFile(
      resolver.module(specifier, from, resolver.modeOf(from, kind)),
    );
  }

  #referenced(name: string, from: string): string | undefined {
    const path = ts.resolveTripleslashReference(name, from);
    const endings = posix.extname(path) ? [""] : [".ts", ".tsx", ".d.ts"];
    return endings
      .map((ending) => path + ending)
      .find(this.#resolver.host.fileExists);
  }

  /** The import that the compiler adds to a file with JSX. */
  #jsxImports(file: string): Import[] {
    const { jsx, jsxImportSource } = this.#resolver.options;
    const isAutomatic = jsxImportSource || jsx! >= ts.JsxEmit.ReactJSX;
    return isAutomatic && file.endsWith("x")
      ? [[`${jsxImportSource ?? "react"}/jsx-runtime`, "static"]]
      : [];
  }
}
