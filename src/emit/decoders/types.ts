import { orNull, type ObjectShape, type Shape } from "../../model/shape.js";
import type { RuntimeImports } from "../modules/runtime-imports.js";
import { block, literal, typeKey } from "../print/code.js";
import type { ShapeNames } from "./names.js";
import { decodedMembers, isValidated } from "./validators.js";

const BUILTIN_TYPES = {
  Date: "Date",
  bigint: "bigint",
  URL: "Url",
  Uint8Array: "Bytes",
};

/** Prints the TypeScript type of what decoding a shape gives. */
export class TypePrinter {
  readonly #imports: RuntimeImports;
  readonly #names: ShapeNames;

  constructor(imports: RuntimeImports, names: ShapeNames) {
    this.#imports = imports;
    this.#names = names;
  }

  /** Whether a shape's type is declared once and then goes by its name. */
  isDeclared(shape: Shape): boolean {
    if (isValidated(shape)) return false;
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
    return `type ${name} = ${this.#definition(shape, 72 - name.length)};`;
  }

  /** An object type that is longer than `width` gets a line for each property. */
  #definition(shape: Shape, width = 70): string {
    // The type is the schema's own, and cannot drift from it.
    if (isValidated(shape)) return "never";
    switch (shape.kind) {
      case "any":
        return "unknown";
      case "enum":
        return shape.members.map(({ value }) => literal(value)).join(" | ");
      case "builtin": {
        const type = BUILTIN_TYPES[shape.type];
        return type === shape.type ? type : this.#imports.use(type);
      }
      case "array":
        return shape.set
          ? `Set<${this.reference(shape.items)}>`
          : `${this.#operand(shape.items)}[]`;
      case "tuple": {
        const elements = shape.elements.map((element) =>
          element.optional
            ? `${this.#operand(element.shape)}?`
            : this.reference(element.shape),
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
        return this.#object(shape, width);
      case "union": {
        const members = orNull(shape) ? shape.members : decodedMembers(shape);
        const types = members.map((member) => this.reference(member));
        return [...new Set(types)].join(" | ");
      }
      case "ref":
        return this.#definition(shape.target, width);
      default:
        return shape.kind;
    }
  }

  #operand(shape: Shape): string {
    const type = this.reference(shape);
    const isCompound =
      /[|&]/.test(type) && !["array", "record"].includes(shape.kind);
    return isCompound ? `(${type})` : type;
  }

  #object({ properties, rest }: ObjectShape, width: number): string {
    const members = properties.map(
      ({ name, shape, optional, takesUndefined }) =>
        takesUndefined
          ? `${typeKey(name)}: ${this.reference(shape)} | undefined;`
          : `${typeKey(name)}${optional ? "?" : ""}: ${this.reference(shape)};`,
    );
    const others = rest && `{ [key: string]: ${this.reference(rest)} }`;
    if (members.length === 0) return others ?? "Record<string, never>";
    const line = `{ ${members.join(" ").slice(0, -1)} }`;
    const own =
      line.length + (others ? others.length + 3 : 0) <= width
        ? line
        : block(members);
    return others ? `${own} & ${others}` : own;
  }
}
