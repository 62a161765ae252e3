import { UniqueNames } from "../../model/names.js";
import {
  alternatives,
  orNull,
  type ObjectShape,
  type Shape,
} from "../../model/shape.js";
import { countUses, sharedName } from "../../model/shared-names.js";
import { block, literal, typeKey, unionOf } from "../print/code.js";
import {
  RUNTIME_NAMES,
  type RuntimeImports,
} from "../modules/runtime-imports.js";

const GLOBALS = [
  "Array",
  "Date",
  "Map",
  "Number",
  "Record",
  "RegExp",
  "Set",
  "Infinity",
];
const BUILTIN_TYPES = {
  Date: "Date",
  bigint: "bigint",
  URL: "Url",
  Uint8Array: "Bytes",
};

/** Names shapes, and prints the TypeScript type of what decoding each one gives. */
export class TypePrinter {
  readonly #imports: RuntimeImports;
  readonly #taken = new UniqueNames([...GLOBALS, ...RUNTIME_NAMES]);
  readonly #names = new Map<Shape, string>();
  readonly #uses: Map<Shape, number>;

  constructor(imports: RuntimeImports, roots: Shape[]) {
    this.#uses = countUses(roots);
    this.#imports = imports;
  }

  /** The shape's declared name or else, if it stands in one place only, `place`. */
  name(shape: Shape, place: string): string {
    let name = this.#names.get(shape);
    if (!name) {
      const wanted =
        shape.name || this.#uses.get(shape) !== 1 ? sharedName(shape) : place;
      this.#names.set(shape, (name = this.#taken.take(wanted)));
    }
    return name;
  }

  /** Whether a shape's type is declared once and then goes by its name. */
  isDeclared(shape: Shape): boolean {
    return shape.kind === "enum"
      ? shape.members.length > 8
      : ["object", "union", "tuple", "ref"].includes(shape.kind);
  }

  reference(shape: Shape): string {
    return (
      (this.isDeclared(shape) && this.#names.get(shape)) ||
      this.#definition(shape)
    );
  }

  declaration(name: string, shape: Shape): string {
    const type = this.#definition(shape, unionOf);
    return `type ${name} =${type.startsWith("\n") ? "" : " "}${type};`;
  }

  #definition(
    shape: Shape,
    join = (members: string[]) => members.join(" | "),
  ): string {
    switch (shape.kind) {
      case "any":
        return "unknown";
      case "enum":
        return join(shape.members.map(({ value }) => literal(value)));
      case "builtin": {
        const type = BUILTIN_TYPES[shape.type];
        return type === shape.type ? type : this.#imports.use(type);
      }
      case "array":
        return shape.set
          ? `Set<${this.reference(shape.items)}>`
          : `${this.#operand(shape.items)}[]`;
      case "tuple": {
        const elements = shape.elements.map(
          (element) =>
            `${this.#operand(element.shape)}${element.optional ? "?" : ""}`,
        );
        if (shape.rest) elements.push(`...${this.#operand(shape.rest)}[]`);
        return `[${elements.join(", ")}]`;
      }
      case "record": {
        const values = this.reference(shape.values);
        if (!shape.map) return `{ [key: string]: ${values} }`;
        return `Map<${this.reference(shape.keys)}, ${values}>`;
      }
      case "object":
        return this.#object(shape);
      case "union":
        return join(
          orNull(shape)
            ? shape.members.map((member) => this.reference(member))
            : [
                ...new Set(
                  alternatives(shape).map((member) => this.reference(member)),
                ),
              ],
        );
      case "ref":
        return this.#definition(shape.target, join);
      default:
        return shape.kind;
    }
  }

  #operand(shape: Shape): string {
    const type = this.reference(shape);
    return /[|&]/.test(type) ? `(${type})` : type;
  }

  #object({ properties, rest }: ObjectShape): string {
    const members = properties.map(
      ({ name, shape, optional, takesUndefined }) =>
        takesUndefined
          ? `${typeKey(name)}: ${this.reference(shape)} | undefined;`
          : `${typeKey(name)}${optional ? "?" : ""}: ${this.reference(shape)};`,
    );
    const others = rest && `{ [key: string]: ${this.reference(rest)} }`;
    if (members.length === 0) return others ?? "Record<string, never>";
    const line = `{ ${members.join(" ").slice(0, -1)} }`;
    const own = line.length <= 70 ? line : block(members);
    return others ? `${own} & ${others}` : own;
  }
}
