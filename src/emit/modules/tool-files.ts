import { basename, isAbsolute, relative } from "node:path";
import { toPosix } from "../../support/tracked-fs.js";
import {
  lowerFirstWord,
  pascalCase,
  RESERVED_WORDS,
  UniqueNames,
} from "../../model/names.js";
import type { ImportExtension, Tool } from "../../model/tool.js";
import { quote } from "../print/code.js";
import { RUNTIME_NAMES } from "./runtime-imports.js";

/** The names that `tools.ts` uses itself. */
const OWN_NAMES = [
  "args",
  "context",
  "call",
  "table",
  "decoders",
  "serverSchemas",
];

/** Imports each of the user's tool files whole, under a name made from its own. */
export class ToolFiles {
  readonly #names = new UniqueNames([
    ...RESERVED_WORDS,
    ...OWN_NAMES,
    ...RUNTIME_NAMES,
  ]);
  readonly #namespaces = new Map<string, string>();
  /** Files whose code is called, not only their classes' methods on an instance. */
  readonly #called = new Set<string>();

  namespaceOf({ source: { file }, callee, external }: Tool): string {
    return this.namespaceOfModule(
      callee.specifier ?? file,
      !callee.instance && !external,
    );
  }

  /** `file` may also be a package's specifier. */
  namespaceOfModule(file: string, isRun = true): string {
    if (isRun) this.#called.add(file);
    let name = this.#namespaces.get(file);
    if (!name) {
      const stem = basename(file.replace(/(\/index)?\.\w+$/, ""));
      const wanted = lowerFirstWord(pascalCase(stem)).replace(
        /^(?=\d|$)/,
        "file",
      );
      this.#namespaces.set(file, (name = this.#names.take(wanted)));
    }
    return name;
  }

  statements(out: string, extension: ImportExtension): string[] {
    return Array.from(this.#namespaces, ([file, name]) => {
      const path = toPosix(relative(out, file)).replace(
        /\.([cm]?)[jt]sx?$/,
        (written, format: string) => {
          if (extension === ".ts") return written;
          return format ? `.${format}js` : extension;
        },
      );
      return `import ${this.#called.has(file) ? "" : "type "}* as ${name} from ${quote(isAbsolute(file) ? path : file)};`;
    });
  }
}
