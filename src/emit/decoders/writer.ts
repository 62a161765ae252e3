import type { AnswerSpec } from "../../model/answer.js";
import { pascalCase, UniqueNames } from "../../model/names.js";
import {
  orNull,
  resolve,
  type EnumShape,
  type Shape,
} from "../../model/shape.js";
import type { ImportExtension, Tool } from "../../model/tool.js";
import type { ExportedValue } from "../../model/validator.js";
import {
  access,
  block,
  list,
  quote,
  type Module,
  type Statement,
} from "../print/code.js";
import { arrayBody, recordBody, tupleBody } from "./collections.js";
import { constraintChecks } from "./constraint-checks.js";
import { constantName, ShapeNames } from "./names.js";
import { takesNullAsText } from "./null-as-text.js";
import { objectBody } from "./object.js";
import { unionBody } from "./union.js";
import { RuntimeImports } from "../modules/runtime-imports.js";
import { ToolFiles } from "../modules/tool-files.js";
import { TypePrinter } from "./types.js";
import { isValidated, validatedBody } from "./validators.js";

const BUILTIN_DECODERS = {
  Date: "date",
  bigint: "bigint",
  URL: "url",
  Uint8Array: "bytes",
};

const SCALARS = ["string", "number", "boolean", "null"];

/** Checking more statements can exhaust the compiler's memory. `tools.ts` still checks their types. */
const MAX_CHECKED = 5000;
const UNCHECKED =
  "// @ts-nocheck: too large to check, and `tools.ts` holds it to the functions.";

/** A longer enum is looked up in a set. */
const MAX_SCANNED = 16;

const typeNameOf = (tool: string): string =>
  pascalCase(tool).replace(/^\d/, "Tool$&");

/** Writes `decoders.ts`: for each shape, one function that checks a value and builds it. */
export class DecoderWriter {
  readonly imports = new RuntimeImports();
  /** The modules of the project's schemas. */
  readonly files = new ToolFiles();
  /** By name, the schemas in tools' own modules, which `tools.ts` imports instead. */
  readonly serverSchemas = new Map<string, ExportedValue>();
  readonly types: TypePrinter;
  readonly #toolModules: Set<string>;
  /** Only names them. */
  readonly #serverFiles = new ToolFiles();
  readonly #names: ShapeNames;
  readonly #statements: Statement[] = [];
  readonly #functions = new Map<Shape | string, string>();
  readonly #constants = new Map<string, string>();
  readonly #constantNames = new UniqueNames();
  readonly #exported: Set<Shape | string>;

  constructor(tools: Tool[], answers: AnswerSpec[] = []) {
    const roots: Shape[] = tools.flatMap((tool) =>
      tool.externalResult
        ? [tool.arguments, tool.externalResult]
        : tool.arguments,
    );
    roots.push(...answers.map(({ shape }) => shape));
    this.#toolModules = new Set(
      tools.flatMap(({ source, callee }) => [
        source.file,
        callee.specifier ?? source.file,
      ]),
    );
    this.#exported = new Set(roots.map(identityOf));
    this.#names = new ShapeNames(roots);
    this.types = new TypePrinter(this.imports, this.#names);
  }

  forTool({ name, arguments: shape }: Tool): string {
    return this.functionFor(shape, `${typeNameOf(name)}Arguments`);
  }

  forExternalResult({ name, externalResult: shape }: Tool): string | undefined {
    return shape && this.functionFor(shape, `${typeNameOf(name)}Reply`);
  }

  forAnswer({ name, shape }: AnswerSpec): string {
    const decode = this.functionFor(
      shape,
      pascalCase(name).replace(/^\d/, "Answer$&"),
    );
    const text = `export { ${decode} };`;
    const isOfRuntime = !decode.startsWith("decode");
    if (isOfRuntime && !this.#statements.some((each) => each.text === text))
      this.#statements.push({ text });
    return decode;
  }

  /** An expression for a schema or a DTO class. */
  schemaValue({ module, path }: ExportedValue): string {
    if (!this.#toolModules.has(module))
      return path.reduce(access, this.files.namespaceOfModule(module));
    const name = path.reduce(
      access,
      this.#serverFiles.namespaceOfModule(module),
    );
    this.serverSchemas.set(name, { module, path });
    return `${this.imports.use("serverSchema")}(${quote(name)})`;
  }

  module(out: string, extension: ImportExtension): Module {
    const imports = [
      ...(this.#statements.length > MAX_CHECKED ? [UNCHECKED] : []),
      ...this.files.statements(out, extension),
      ...this.imports.statements(extension),
    ].join("\n");
    return {
      path: "decoders.ts",
      sections: [{ code: imports }, { bulk: this.#statements, wrap: true }],
    };
  }

  /** An expression that decodes `input`, found under `key`. `place` may name the type. */
  call(shape: Shape, input: string, key: string, place: string): string {
    const other = !shape.constraints && !isValidated(shape) && orNull(shape);
    if (!other) return this.plainCall(shape, input, key, place);
    return `${this.isNull(shape, input, key)} ? null : ${this.plainCall(other, input, key, place)}`;
  }

  /** As `call`, but never a conditional expression. */
  plainCall(shape: Shape, input: string, key: string, place: string): string {
    if (!shape.constraints && !isValidated(shape)) {
      if (shape.kind === "enum" && !this.types.isDeclared(shape))
        return this.#literal(shape, input, key, place);
      if (SCALARS.includes(shape.kind))
        return `d.${shape.kind}(${input}, ${key})`;
      if (isStringList(shape)) return `d.strings(${input}, ${key})`;
    }
    return `${this.functionFor(shape, place)}(${input}, d, ${key})`;
  }

  /** A test of whether null was meant, for a shape that takes it. */
  isNull(shape: Shape, input: string, key: string): string {
    return takesNullAsText(shape)
      ? `${input} === null`
      : `d.isNull(${input}, ${key})`;
  }

  /** The name of a function that decodes the shape, which is written on first use. */
  functionFor(shape: Shape, place: string): string {
    if (shape.kind === "any" && !isValidated(shape))
      return this.imports.use("json");
    if (shape.kind === "builtin" && !isValidated(shape))
      return this.imports.use(BUILTIN_DECODERS[shape.type]);
    const identity = identityOf(shape);
    const known = this.#functions.get(identity);
    if (known) return known;

    const type = this.#names.take(shape, place);
    const name = `decode${type}`;
    this.#functions.set(identity, name);
    const body = this.#body(resolve(shape), shape, type);
    if (this.types.isDeclared(shape))
      this.#statements.push({
        text: this.types.declaration(type, shape),
      });
    const parameters = `input: unknown, d: ${this.imports.use("Decoder")}, key: ${this.imports.use("Key")}`;
    const keyword = this.#exported.has(identity)
      ? "export function"
      : "function";
    this.#statements.push({
      text: `${keyword} ${name}(${parameters}): ${this.types.reference(shape)} ${block(body)}`,
    });
    return name;
  }

  /** A module-level constant, shared by equal values. */
  constant(wanted: string, value: string): string {
    let name = this.#constants.get(value);
    if (!name) {
      name = this.#constantNames.take(constantName(wanted));
      this.#constants.set(value, name);
      this.#statements.push({ text: `const ${name} = ${value};` });
    }
    return name;
  }

  /** A list as a constant, so that no call has to build it. */
  list(wanted: string, values: (string | number | boolean)[]): string {
    return this.constant(wanted, `${list(values)} as const`);
  }

  /** An instance of a class of the runtime, which reads its rows on first use. */
  table(wanted: string, runtimeClass: string, rows: string[]): string {
    const name = this.#constantNames.take(constantName(wanted));
    const start = `const ${name} = /* @__PURE__ */ new ${this.imports.use(runtimeClass)}(() => [`;
    const line = `${start}${rows.join(", ")}]);`;
    const lines = [start, ...rows.map((row) => `  ${row},`), "]);"];
    this.#statements.push({
      text: line.length <= 80 ? line : lines.join("\n"),
    });
    return name;
  }

  /** `own` is what the function returns: `shape` itself, or the ref that stands for it. */
  #body(
    shape: ReturnType<typeof resolve>,
    own: Shape,
    place: string,
  ): string[] {
    if (isValidated(shape)) return validatedBody(this, shape, place);
    switch (shape.kind) {
      case "object":
        return objectBody(this, shape, place);
      case "union":
        return orNull(shape)
          ? [
              `if (${this.isNull(shape, "input", "key")}) return null;`,
              `return ${this.call(orNull(shape)!, "input", "key", `${place}Value`)};`,
            ]
          : unionBody(this, shape, place);
      case "array":
        return arrayBody(this, shape, place);
      case "tuple":
        return tupleBody(this, shape, own, place);
      case "record":
        return recordBody(this, shape, place);
      case "enum":
        return [
          `return ${this.#literal(shape, "input", "key", place, this.types.reference(own))};`,
        ];
      default: {
        const choices = shape.constraints?.choices;
        const call = choices
          ? `${this.imports.use("chosen")}(input, d, key, ${quote(choices)})`
          : this.call(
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
          ...constraintChecks(this, shape.constraints, place),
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
    type?: string,
  ): string {
    const values = members.map(({ value }) => value);
    const name = `${place}Values`;
    if (values.length <= MAX_SCANNED)
      return `d.literal(${input}, ${key}, ${this.list(name, values)})`;
    const set = `/* @__PURE__ */ new Set(${list(values)})`;
    return `d.among<${type}>(${input}, ${key}, ${this.constant(name, set)})`;
  }
}

/** Scalars that differ only in their descriptions share a decoder. */
function identityOf(shape: Shape): Shape | string {
  if (!SCALARS.includes(shape.kind) || isValidated(shape)) return shape;
  return `${shape.kind} ${shape.name} ${JSON.stringify(shape.constraints)}`;
}

function isStringList(shape: Shape): boolean {
  if (shape.kind !== "array" || shape.set) return false;
  const { items } = shape;
  return items.kind === "string" && !items.constraints && !isValidated(items);
}
