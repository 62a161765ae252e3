// Runs in the evaluating thread. A module's top-level names are getters, so a
// declaration runs only when running code uses it, and a callback that is never
// called opens nothing.
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { Channel, Imported, SourceQuestions } from "./protocol.js";

type Exports = Record<string, unknown>;

/** Stands for a default that the catalog does not show. */
export const COMPUTED_DEFAULT = "toolwright: computed default";

interface LazyModule {
  scope: Exports;
  /** What it exports by name. */
  named: Exports;
  stars: string[];
}

/** Says in which declaration evaluation failed. */
class SliceError extends Error {}

export class LazyModules {
  readonly #reader: Channel<SourceQuestions>;
  readonly #modules = new Map<string, LazyModule>();

  constructor(reader: Channel<SourceQuestions>) {
    this.#reader = reader;
  }

  /** The export `name` of what `file` imports as `specifier`. */
  imported(
    file: string,
    [specifier, name]: Imported,
    searched = new Set<string>(),
  ): unknown {
    const found = this.#reader.ask("resolve", [file, specifier]);
    if ("source" in found)
      return name === "*"
        ? this.#namespace(found.source)
        : this.#exported(found.source, name, searched);
    const exports: Exports =
      "json" in found ? JSON.parse(found.json) : requireFrom(file, found);
    const isWhole = name === "*" || (name === "default" && !(name in exports));
    return isWhole ? exports : exports[name];
  }

  /** Runs statements where the top-level names of `file` are in scope. */
  run(file: string, code: string): unknown {
    const body = `with (scope) return (function () { "use strict"; ${code}\n})();`;
    return new Function("scope", body)(this.#open(file).scope);
  }

  #namespace(file: string): Exports {
    const { named } = this.#open(file);
    return new Proxy(named, {
      get: (_, name) =>
        typeof name === "string" ? this.#exported(file, name) : undefined,
    });
  }

  #exported(file: string, name: string, searched = new Set<string>()): unknown {
    const { named, stars } = this.#open(file);
    if (name in named) return named[name];
    if (searched.has(file)) return undefined;
    searched.add(file);
    // The project's own files come first, since a package has to be loaded to be asked.
    const isRelative = (specifier: string) => Number(specifier.startsWith("."));
    for (const star of stars.toSorted(
      (a, b) => isRelative(b) - isRelative(a),
    )) {
      const value = this.imported(file, [star, name], searched);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  #open(file: string): LazyModule {
    const known = this.#modules.get(file);
    if (known) return known;
    const outline = this.#reader.ask("outline", [file]);
    const [scope, named] = [surroundingsOf(file), Object.create(null)];
    const module = { scope, named, stars: outline.stars };
    this.#modules.set(file, module);
    for (const [local, from] of outline.imports)
      defineLazily(scope, local, () => this.imported(file, from));
    for (const name of outline.declared)
      defineLazily(scope, name, () => this.#declare(file, name));
    for (const [name, from] of outline.exports)
      defineLazily(named, name, () =>
        typeof from === "string" ? scope[from] : this.imported(file, from),
      );
    for (const specifier of outline.loads) {
      const found = this.#reader.ask("resolve", [file, specifier]);
      if ("source" in found) this.#open(found.source);
    }
    if (outline.setup) this.run(file, outline.setup);
    return module;
  }

  #declare(file: string, name: string): unknown {
    const { names, code } = this.#reader.ask("slice", [file, name]);
    try {
      const values = this.run(file, `${code}\nreturn { ${names} };`) as Exports;
      return Object.assign(this.#open(file).scope, values)[name];
    } catch (error) {
      if (error instanceof SliceError) throw error;
      const isAwaited = error instanceof SyntaxError && /\bawait\b/.test(code);
      const what = isAwaited
        ? "uses await"
        : `threw "${String((error as Error)?.message ?? error)
            .replace(/\s+/g, " ")
            .slice(0, 200)}"`;
      throw new SliceError(`\`${name}\` in ${basename(file)} ${what}`);
    }
  }
}

function defineLazily(owner: Exports, name: string, find: () => unknown): void {
  const attributes = { configurable: true, enumerable: true };
  const set = (value: unknown): unknown => {
    Object.defineProperty(owner, name, {
      ...attributes,
      value,
      writable: true,
    });
    return value;
  };
  Object.defineProperty(owner, name, {
    ...attributes,
    get: () => set(find()),
    set,
  });
}

/** What Node gives each module, and the names that `slices.ts` writes. */
function surroundingsOf(file: string): Exports {
  const place = { filename: file, dirname: dirname(file) };
  return Object.assign(Object.create(null), {
    require: createRequire(file),
    __filename: place.filename,
    __dirname: place.dirname,
    __importMeta: { ...place, url: pathToFileURL(file).href, env: {} },
    __fixedDefault: (value: unknown) =>
      typeof value === "function" ? () => COMPUTED_DEFAULT : value,
  });
}

function requireFrom(
  file: string,
  { package: specifier, script }: { package: string; script?: string },
): Exports {
  const require = createRequire(file);
  try {
    return require(specifier);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (script && code === "ERR_PACKAGE_PATH_NOT_EXPORTED")
      return require(script);
    throw error;
  }
}
