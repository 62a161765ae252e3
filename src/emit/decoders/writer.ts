import {
  CONSTRAINTS,
  FORMATS,
  listConstraints,
  type Bound,
  type ConstraintName,
} from "../../model/constraints.js";
import { tupleKeys } from "../../model/forms.js";
import { pascalCase, UniqueNames } from "../../model/names.js";
import {
  orNull,
  resolve,
  type ArrayShape,
  type EnumShape,
  type RecordShape,
  type Shape,
  type TupleShape,
} from "../../model/shape.js";
import type { ImportExtension, Tool } from "../../model/tool.js";
import {
  block,
  list,
  literal,
  quote,
  type Module,
  type Statement,
} from "../print/code.js";
import { printData } from "../print/data.js";
import { objectBody } from "./object.js";
import { unionBody } from "./union.js";
import { RuntimeImports } from "../modules/runtime-imports.js";
import { TypePrinter } from "./types.js";

const BUILTIN_DECODERS = {
  Date: "date",
  bigint: "bigint",
  URL: "url",
  Uint8Array: "bytes",
};

/** Writes `decoders.ts`: for each shape, one function that checks a value and builds it. */
export class DecoderWriter {
  readonly imports = new RuntimeImports();
  readonly types: TypePrinter;
  readonly #statements: Statement[] = [];
  readonly #functions = new Map<Shape, string>();
  readonly #constants = new Map<string, string>();
  readonly #constantNames = new UniqueNames();
  readonly #exported: Set<Shape>;

  constructor(tools: Tool[]) {
    const roots = tools.map((tool) => tool.arguments);
    this.#exported = new Set(roots);
    this.types = new TypePrinter(this.imports, roots);
  }

  forTool({ name, arguments: shape }: Tool): string {
    return this.functionFor(
      shape,
      `${pascalCase(name).replace(/^\d/, "Tool$&")}Arguments`,
    );
  }

  module(extension: ImportExtension): Module {
    const imports = this.imports.statements(extension).join("\n");
    return {
      path: "decoders.ts",
      sections: [{ code: imports }, { bulk: this.#statements }],
    };
  }

  /** An expression that decodes `input`, found under `key`. `place` may name the type. */
  call(shape: Shape, input: string, key: string, place: string): string {
    if (!shape.constraints) {
      if (shape.kind === "enum" && !this.types.isDeclared(shape))
        return this.#literal(shape, input, key, place);
      if (["string", "number", "boolean", "null"].includes(shape.kind))
        return `d.${shape.kind}(${input}, ${key})`;
      if (isStringList(shape))
        return `d.keptStrings(${input}) ?? ${this.functionFor(shape, place)}(${input}, d, ${key})`;
      const other = orNull(shape);
      if (other)
        return `${input} === null ? null : ${this.call(other, input, key, place)}`;
    }
    return `${this.functionFor(shape, place)}(${input}, d, ${key})`;
  }

  /** The name of a function that decodes the shape, which is written on first use. */
  functionFor(shape: Shape, place: string): string {
    if (shape.kind === "any") return this.imports.use("json");
    if (shape.kind === "builtin")
      return this.imports.use(BUILTIN_DECODERS[shape.type]);
    const known = this.#functions.get(shape);
    if (known) return known;

    const type = this.types.name(shape, place);
    const name = `decode${type}`;
    this.#functions.set(shape, name);
    const body = this.#body(resolve(shape), shape, type);
    if (this.types.isDeclared(shape))
      this.#statements.push({
        text: this.types.declaration(type, shape),
      });
    const parameters = `input: unknown, d: ${this.imports.use("Decoder")}, key: ${this.imports.use("Key")}`;
    const keyword = this.#exported.has(shape) ? "export function" : "function";
    this.#statements.push({
      text: `${keyword} ${name}(${parameters}): ${this.types.reference(shape)} ${block(body)}`,
    });
    return name;
  }

  /** A module-level constant, shared by equal values. */
  constant(wanted: string, value: string): string {
    let name = this.#constants.get(value);
    if (!name) {
      name = this.#constantNames.take(wanted);
      this.#constants.set(value, name);
      this.#statements.push({ text: `const ${name} = ${value};` });
    }
    return name;
  }

  /** A list as a constant, so that no call has to build it. */
  words(wanted: string, values: (string | number | boolean)[]): string {
    const line = list(values);
    const text =
      line.length <= 72
        ? line
        : printData(values, undefined, wanted.length + 24);
    return this.constant(wanted, `${text} as const`);
  }

  /** `own` is what the function returns: `shape` itself, or the ref that stands for it. */
  #body(
    shape: ReturnType<typeof resolve>,
    own: Shape,
    place: string,
  ): string[] {
    switch (shape.kind) {
      case "object":
        return objectBody(this, shape, place);
      case "union":
        return orNull(shape)
          ? [`return ${this.call(shape, "input", "key", `${place}Value`)};`]
          : unionBody(this, shape, place);
      case "array":
        return this.#array(shape, place);
      case "tuple":
        return this.#tuple(shape, own, place);
      case "record":
        return this.#record(shape, place);
      case "enum":
        return [`return ${this.#literal(shape, "input", "key", place)};`];
      default: {
        const call = this.call(
          { ...shape, constraints: undefined },
          "input",
          "key",
          place,
        );
        if (!shape.constraints) return [`return ${call};`];
        const invalid = this.imports.use("INVALID");
        return [
          `const value = ${call};`,
          `if (value === ${invalid}) return ${invalid};`,
          ...this.#checks(shape, place),
          "return value;",
        ];
      }
    }
  }

  #literal(
    { members }: EnumShape,
    input: string,
    key: string,
    place: string,
  ): string {
    const values = members.map(({ value }) => value);
    return `d.literal(${input}, ${key}, ${this.words(`${place}Values`, values)})`;
  }

  #array(shape: ArrayShape, place: string): string[] {
    const item = this.call(shape.items, "raw[i]", "i", `${place}Item`);
    const type = this.types.reference(shape.items);
    const fill = [
      "const raw = d.openArray(input, key);",
      `if (raw === undefined) return ${this.imports.use("INVALID")};`,
      `const value = d.keeps ? (raw as Array<${type}>) : Array<${type}>(raw.length);`,
      `for (let i = 0; i < raw.length; i++) {\n  const item = ${item};\n  if (!d.keeps) value[i] = item;\n}`,
    ];
    return this.#closeList(
      shape,
      place,
      fill,
      shape.set ? "d.converted(new Set(value))" : "value",
    );
  }

  #tuple(shape: TupleShape, own: Shape, place: string): string[] {
    const { elements, rest } = shape;
    const least = elements.filter(({ optional }) => !optional).length;
    const keys = tupleKeys(shape);
    const calls = elements.map((element, i) =>
      this.call(
        element.shape,
        `raw[${i}]`,
        String(i),
        place + pascalCase(element.label ?? `Item${i}`),
      ),
    );
    const bounds = `${least}, ${rest ? "Infinity" : elements.length}${keys ? `, ${this.words(`${place}Keys`, keys)}` : ""}`;
    const fill = [
      `const raw = ${this.imports.use("openTuple")}(input, d, key, ${bounds});`,
      `if (raw === undefined) return ${this.imports.use("INVALID")};`,
      `const value: ${this.types.reference(own)} = [${calls.slice(0, least).join(", ")}];`,
      ...calls
        .slice(least)
        .map(
          (call, i) =>
            `if (raw.length > ${least + i}) value[${least + i}] = ${call};`,
        ),
    ];
    if (rest)
      fill.push(
        `for (let i = ${elements.length}; i < raw.length; i++) value[i] = ${this.call(rest, "raw[i]", "i", `${place}Rest`)};`,
      );
    return this.#closeList(shape, place, fill, "value");
  }

  #closeList(
    shape: Shape,
    place: string,
    fill: string[],
    result: string,
  ): string[] {
    const checks = this.#checks(shape, place);
    return checks.length > 0
      ? [...fill, "d.close(value);", ...checks, `return ${result};`]
      : [...fill, `return d.close(${result});`];
  }

  #record({ keys, values, map }: RecordShape, place: string): string[] {
    const isAnyKey = keys.kind === "string" && !keys.constraints;
    const key = isAnyKey ? "undefined" : this.functionFor(keys, `${place}Key`);
    const value = this.functionFor(values, `${place}Value`);
    return [
      `return ${this.imports.use("entries")}(input, d, key, ${key}, ${value}${map ? ", true" : ""});`,
    ];
  }

  /** Stops at the first failure, so that a length limit also bounds a pattern's work. */
  #checks({ constraints }: Shape, place: string): string[] {
    return listConstraints(constraints).map(([name, bound]) => {
      const { test, wording } = CONSTRAINTS[name];
      const code = test(this.#boundCode(name, bound, place));
      const helper = /^(\w+)\(/.exec(code);
      if (helper) this.imports.use(helper[1]!);
      const failed = /[<>]/.test(code) ? `!(${code})` : `!${code}`;
      return `if (${failed}) return d.refuse(key, ${quote(wording(String(bound)))}, value);`;
    });
  }

  #boundCode(name: ConstraintName, bound: Bound, place: string): string {
    if (name === "format") return FORMATS.get(String(bound))!;
    if (name !== "pattern") return literal(bound);
    // No literal, which the compiler would check against the project's target.
    return this.constant(
      `${place}Pattern`,
      `/* @__PURE__ */ new RegExp(${literal(bound)}, "u")`,
    );
  }
}

function isStringList(shape: Shape): boolean {
  if (shape.kind !== "array" || shape.set) return false;
  return shape.items.kind === "string" && !shape.items.constraints;
}
