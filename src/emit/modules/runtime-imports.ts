import { FORMATS } from "../../model/constraints.js";
import type { ImportExtension } from "../../model/tool.js";
import { importOf, internalPath } from "./templates.js";

/** What generated code may use of the runtime, by the folder that exports it. */
const RUNTIME: Record<string, string[]> = {
  decode: [
    ..."hasAtLeast hasAtMost isMultiple isUnique".split(" "),
    ...FORMATS.values(),
    ..."bigint bytes date url declared chosen".split(" "),
    ..."entries json openTuple others own patch put renamed".split(" "),
    ..."otherKind retag INVALID isNumber isObject".split(" "),
    ..."TaggedUnion UntaggedUnion unionMember unionVariant".split(" "),
    ..."WideObject wideProperty".split(" "),
    ..."validatedBy severalFits orAnyJson".split(" "),
    ..."dtoSchema schemaPart typeBoxSchema".split(" "),
    ..."serverSchema withServerSchemas".split(" "),
    "type Bytes",
    "type Decoder",
    "type Key",
    "type Url",
  ],
  dispatch: [
    "drain",
    "receive",
    "row",
    "type Returned",
    "type ToolTable",
    "type Yielded",
  ],
  results: ["type Projection"],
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

  statements(extension: ImportExtension): string[] {
    return Object.entries(RUNTIME).flatMap(([folder, entries]) => {
      const used = entries.filter((entry) => this.#used.has(bare(entry)));
      const names = new Map(
        used.map((entry) => [bare(entry), entry !== bare(entry)]),
      );
      return used.length > 0
        ? importOf(names, internalPath(folder, extension))
        : [];
    });
  }
}
