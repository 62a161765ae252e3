import { lowerFirstWord, pascalCase, UniqueNames } from "../../model/names.js";
import {
  childrenOf,
  resolve,
  type ObjectShape,
  type Shape,
} from "../../model/shape.js";
import { block, list, valueKey, type Statement } from "../print/code.js";
import type { RuntimeImports } from "./runtime-imports.js";

const SCALAR = '"scalar"';
const ANY = '"any"';
/** The longest literal that stays on one line. */
const MAX_INLINE = 60;

/** A key and its value's code. One with no value is left out. */
type Entry = [key: string, code: string | undefined];

/**
 * Writes what the model may see of each result, as the runtime's `Projection`.
 * An object or a union becomes a constant, which all equal ones share.
 */
export class ProjectionWriter {
  /** Each constant comes after those that it uses. */
  readonly statements: Statement[] = [];
  readonly #imports: RuntimeImports;
  readonly #names: UniqueNames;
  readonly #byShape = new Map<Shape, string>();
  readonly #byCode = new Map<string, string>();

  constructor(imports: RuntimeImports, taken: string[]) {
    this.#imports = imports;
    this.#names = new UniqueNames(taken);
  }

  /** An expression. `stem` names the constant of a type that has no name. */
  of(shape: Shape | undefined, stem: string): string {
    if (!shape) return SCALAR;
    let code = this.#byShape.get(shape);
    if (code === undefined) {
      code = this.#write(shape, shape.name ?? stem);
      this.#byShape.set(shape, code);
    }
    return code;
  }

  #write(shape: Shape, stem: string): string {
    if (shape.kind === "ref") {
      const name = this.#nameFor(stem);
      this.#byShape.set(shape, `() => ${name}`);
      return this.#declare(name, this.of(shape.target, stem));
    }
    const code = this.#plain(shape, stem);
    if (!shape.conceals) return code;
    return record([
      ["anyOf", `[{ use: ${code} }]`],
      ["conceals", list(shape.conceals)],
    ]);
  }

  #plain(shape: Shape, stem: string): string {
    const below = (part: Shape | undefined) => part && this.of(part, stem);
    switch (shape.kind) {
      case "any":
        return shape.rejection ? '"rejection"' : shape.opaque ? SCALAR : ANY;
      case "array":
        return record([["items", below(shape.items)]]);
      case "tuple":
        return record([
          ["elements", array(shape.elements.map((part) => below(part.shape)!))],
          ["items", below(shape.rest)],
        ]);
      case "record":
        return record([[shape.map ? "values" : "rest", below(shape.values)]]);
      case "object": {
        const properties = shape.properties.map(
          ({ name, shape: part }): Entry => {
            const code = this.of(part, name);
            // The compiler would expect `Object`'s own member under such a key.
            return [
              name,
              name in Object.prototype ? `(${code}) as Projection` : code,
            ];
          },
        );
        const code = record([
          ["properties", record(properties)],
          ["rest", below(shape.rest)],
          ["hidden", shape.hidden && list(shape.hidden)],
        ]);
        return this.#shared(code, stem);
      }
      case "union":
        return this.#union(shape.members, stem);
      default:
        return SCALAR;
    }
  }

  #union(shapes: Shape[], stem: string): string {
    const members = [...new Set(shapes.flatMap(membersOf))].filter(
      (member) => this.of(member, stem) !== SCALAR,
    );
    const codes = new Set(members.map((member) => this.of(member, stem)));
    if (codes.size < 2) return [...codes][0] ?? SCALAR;
    const objects = members.map(objectOf).filter((each) => !!each);
    const written = members.map((member) => {
      const object = objectOf(member);
      const others = objects.filter((each) => each !== object);
      return record([
        ...(object ? testsOf(object, others) : []),
        ["use", this.of(member, stem)],
      ]);
    });
    return this.#shared(record([["anyOf", array(written)]]), stem);
  }

  #shared(code: string, stem: string): string {
    let name = this.#byCode.get(code);
    if (!name)
      this.#byCode.set(code, (name = this.#declare(this.#nameFor(stem), code)));
    return name;
  }

  #nameFor(stem: string): string {
    const word = lowerFirstWord(pascalCase(stem)).replace(/^\d+/, "");
    return this.#names.take(`${word || "value"}Projection`);
  }

  #declare(name: string, code: string): string {
    const type = this.#imports.use("Projection");
    this.statements.push({ text: `const ${name}: ${type} = ${code};` });
    return name;
  }
}

/** A union's members, through the unions among them that conceal nothing. */
function membersOf(shape: Shape): Shape[] {
  const isPlainUnion = shape.kind === "union" && !shape.conceals;
  return isPlainUnion ? childrenOf(shape).flatMap(membersOf) : [shape];
}

function objectOf(shape: Shape): ObjectShape | undefined {
  const resolved = resolve(shape);
  return resolved.kind === "object" ? resolved : undefined;
}

/** What tells one object of a union from the others: its tags and its required keys. */
function testsOf(object: ObjectShape, others: ObjectShape[]): Entry[] {
  const when: Entry[] = [];
  const has: string[] = [];
  for (const { name, shape, optional } of object.properties) {
    if (optional) continue;
    const rivals = others.map(({ properties }) =>
      properties.find((property) => property.name === name),
    );
    const tags = tagsOf(shape);
    const isTag = rivals.some((rival) => {
      const theirs = rival && tagsOf(rival.shape);
      return theirs && theirs !== tags;
    });
    if (tags && isTag) when.push([name, tags]);
    else if (rivals.some((rival) => !rival || rival.optional)) has.push(name);
  }
  return [
    ["when", when.length > 0 ? record(when) : undefined],
    ["has", has.length > 0 ? list(has) : undefined],
  ];
}

function tagsOf(shape: Shape): string | undefined {
  return shape.kind === "enum"
    ? list(shape.members.map(({ value }) => value))
    : undefined;
}

function record(entries: Entry[]): string {
  const parts = entries.flatMap(([key, code]) =>
    code ? `${valueKey(key)}: ${code}` : [],
  );
  if (parts.length === 0) return "{}";
  return (
    onOneLine(`{ ${parts.join(", ")} }`) ??
    block(parts.map((part) => `${part},`))
  );
}

function array(items: string[]): string {
  const lines = () => block(items.map((item) => `${item},`)).slice(1, -1);
  return onOneLine(`[${items.join(", ")}]`) ?? `[${lines()}]`;
}

function onOneLine(code: string): string | undefined {
  return code.length <= MAX_INLINE && !code.includes("\n") ? code : undefined;
}
