// The decoders of values that the project's own schemas go on to check.
import { FORMATS } from "../../model/constraints.js";
import { reachable, resolve, type Shape } from "../../model/shape.js";
import type { Validator } from "../../model/validator.js";
import { block, quote } from "../print/code.js";
import type { DecoderWriter } from "./writer.js";

type Listed = Validator & { eachKey?: true };

/** A record's keys are no values that could be marked, so the record is. */
function validatorsOf(shape: Shape): Listed[] {
  if (shape.kind !== "record" || !shape.keys.validators)
    return shape.validators ?? [];
  return shape.keys.validators.map((each) => ({ ...each, eachKey: true }));
}

/** Whether the decoder's value is not yet what the function will receive. */
export function isValidated(shape: Shape): boolean {
  return validatorsOf(shape).length > 0 || !!shape.takesAnyJson;
}

export function holdsValidators(shape: Shape): boolean {
  return [...reachable(shape)].some(({ validators }) => validators);
}

/** The members of a union. One that a schema checks as a whole is not opened. */
export function decodedMembers(shape: Shape): Shape[] {
  const resolved = resolve(shape);
  return resolved.kind === "union" && !isValidated(resolved)
    ? resolved.members.flatMap(decodedMembers)
    : [shape];
}

export function validatedBody(
  writer: DecoderWriter,
  shape: Shape,
  place: string,
): string[] {
  const { imports } = writer;
  const input = withoutValidators(shape);
  const call = shape.takesAnyJson
    ? `${imports.use("orAnyJson")}(input, d, key, ${writer.functionFor(input, `${place}Input`)})`
    : writer.call(input, "input", "key", `${place}Input`);
  const rows = validatorsOf(shape).map((each) => `${row(writer, each)},`);
  if (rows.length === 0) return [`return ${call};`];
  const list = `[${block(rows).slice(1, -1)}]`;
  const mark = writer.constant(
    `${place}Validators`,
    `/* @__PURE__ */ ${imports.use("validatedBy")}(${list}${holdsValidators(input) ? ", true" : ""})`,
  );
  return [`return ${mark}(${call}, d);`];
}

function withoutValidators(shape: Shape): Shape {
  const bare = {
    ...shape,
    name: undefined,
    validators: undefined,
    takesAnyJson: undefined,
  } as Shape;
  if (bare.kind === "record" && bare.keys.validators)
    bare.keys = withoutValidators(bare.keys);
  return bare;
}

function row(writer: DecoderWriter, validator: Listed): string {
  const { timing, keepsInput, keys, property, fills, eachKey } = validator;
  const options = Object.entries({
    timing,
    keepsInput,
    keys,
    property,
    fills,
    eachKey,
  })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${dataOf(value!)}`);
  const fields = [`schema: () => ${schemaOf(writer, validator)}`, ...options];
  const line = `{ ${fields.join(", ")} }`;
  return line.length < 77 ? line : block(fields.map((field) => `${field},`));
}

function dataOf(value: true | string | object): string {
  if (typeof value === "string") return quote(value);
  if (value === true) return "true";
  if (Array.isArray(value)) return `[${value.map(dataOf).join(", ")}]`;
  const fields = Object.entries(value).map(
    ([key, part]) => `${key}: ${dataOf(part)}`,
  );
  return `{ ${fields.join(", ")} }`;
}

function schemaOf(
  writer: DecoderWriter,
  { module, path, part, dto, typeBox }: Validator,
): string {
  const { imports, files } = writer;
  let code = writer.schemaValue({ module, path });
  if (dto) {
    const {
      validator,
      transformer,
      untransformed,
      asText,
      withoutDefault,
      isInstance,
    } = dto;
    const options = [
      validator && `validator: ${files.namespaceOfModule(validator)}`,
      transformer && `transformer: ${files.namespaceOfModule(transformer)}`,
      transformer && `untransformed: ${dataOf(untransformed)}`,
      asText.length > 0 && `asText: ${dataOf(asText)}`,
      withoutDefault.length > 0 && `withoutDefault: ${dataOf(withoutDefault)}`,
      isInstance && "isInstance: true",
    ].flatMap((option) => (option ? `${option},` : []));
    return `${imports.use("dtoSchema")}(${code}, ${block(options)})`;
  }
  if (part) code = `${imports.use("schemaPart")}(${code}, ${dataOf(part)})`;
  if (!typeBox) return code;
  const value = files.namespaceOfModule(`${typeBox.package}/value`);
  const args = [`${value}.Value`, code, String(typeBox.decodes)];
  if (typeBox.package !== "typebox" && typeBox.formats.length > 0) {
    const tests = typeBox.formats.map(
      (format) => `[${quote(format)}, ${imports.use(FORMATS.get(format)!)}]`,
    );
    const registry = `${files.namespaceOfModule(typeBox.package)}.FormatRegistry`;
    args.push(registry, `[${tests.join(", ")}]`);
  }
  return `${imports.use("typeBoxSchema")}(${args.join(", ")})`;
}
