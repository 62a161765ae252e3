import { FORMATS } from "../model/constraints.js";
import { namedList } from "./code.js";

/** What generated code may use of the runtime, by the file that exports it. */
const RUNTIME: Record<string, string[]> = {
  bytes: ["type Bytes"],
  checks: ["hasAtLeast", "hasAtMost", "isMultiple", ...FORMATS.values()],
  declared: ["declared"],
  "decoder-builtins": ["bigint", "bytes", "date", "url"],
  "decoder-forms": [
    "entries",
    "json",
    "openTuple",
    "others",
    "own",
    "patch",
    "put",
    "renamed",
  ],
  "decoder-identity": ["isUnique"],
  "decoder-unions": ["oneOf", "otherKind", "retag"],
  decoder: ["INVALID", "isNumber", "isObject", "type Decoder", "type Key"],
  platform: ["type Url"],
  table: ["row", "type ToolTable"],
};

const bare = (entry: string): string => entry.replace("type ", "");

export const RUNTIME_NAMES = Object.values(RUNTIME).flat().map(bare);

/** Notes the runtime's names as they are printed, so that imports follow use. */
export class RuntimeImports {
  readonly #used = new Set<string>();

  use(name: string): string {
    this.#used.add(name);
    return name;
  }

  statements(extension: string): string[] {
    return Object.entries(RUNTIME).flatMap(([file, entries]) => {
      const used = entries.filter((entry) => this.#used.has(bare(entry)));
      const from = `./runtime/${file}${extension}`;
      if (used.length === 0) return [];
      const areTypes = used.every((entry) => entry !== bare(entry));
      return areTypes
        ? namedList("import type", used.map(bare), from)
        : namedList("import", used, from);
    });
  }
}
