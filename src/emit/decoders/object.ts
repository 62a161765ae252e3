import { aliasesOf, isPatch, patchReading } from "../../model/forms.js";
import {
  lowerFirstWord,
  pascalCase,
  RESERVED_WORDS,
  UniqueNames,
} from "../../model/names.js";
import type { ObjectShape, Property } from "../../model/shape.js";
import { RUNTIME_NAMES } from "../modules/runtime-imports.js";
import { access, block, quote, valueKey } from "../print/code.js";
import { takesNullAsText } from "./null-as-text.js";
import { requireAnyBody } from "./require-any.js";
import type { DecoderWriter } from "./writer.js";

/** Keeps names that are made of a whole path short. */
const MAX_PLACE = 40;

/** Past either, an object is decoded from a table. */
const MAX_OPTIONALS = 64;
const MAX_PROPERTIES = 200;

/** Leaves out what decoders, constants and globals are named like. */
const FREE_NAME = /^(?!decode[A-Z])[a-z]\w*$/;
const TAKEN_NAMES = new Set([
  ..."input d key keyCount raw value".split(" "),
  ...RESERVED_WORDS,
  ...RUNTIME_NAMES,
]);

const isInherited = (name: string): boolean => name in Object.prototype;

const stemOf = (type: string): string =>
  type.length > MAX_PLACE ? "Nested" : type.replace(/\BArguments$/, "");

/** The constant that lists the keys that an object may be sent with. */
export function keysOf(
  writer: DecoderWriter,
  shape: ObjectShape,
  type: string,
): string {
  const keys = shape.properties.map(({ name }) => name);
  keys.push(...aliasesOf(shape).values());
  return writer.list(keys.length > 0 ? `${stemOf(type)}Keys` : "NoKeys", keys);
}

/**
 * The statements that decode an object into a value of the type named `type`:
 * a local for each property, then either the input itself or a new object.
 */
export function objectBody(
  writer: DecoderWriter,
  shape: ObjectShape,
  type: string,
): string[] {
  const { imports } = writer;
  const { properties, rest, requireAny } = shape;
  if (requireAny) return requireAnyBody(writer, shape, requireAny, type);
  if (
    properties.length > MAX_PROPERTIES ||
    properties.filter(({ optional }) => optional).length > MAX_OPTIONALS
  )
    return wideObjectBody(writer, shape, type);

  const aliases = aliasesOf(shape);
  const locals = new UniqueNames();
  const lines = [
    `const raw = d.open<${type}>(input, key);`,
    `if (raw === undefined) return ${imports.use("INVALID")};`,
  ];
  const members: string[] = [];
  const optionals: string[] = [];
  const counts: string[] = [];
  const stores: string[] = [];
  // The literal alone is not yet of the type, or the compiler cannot tell that it is.
  let needsCast = !!rest;

  for (const property of properties) {
    const { name } = property;
    const key = quote(name);
    const local = locals.take(localName(name));
    const special = specialReading(writer, property, aliases.get(name));
    const input = special
      ? locals.take(`sent${pascalCase(local)}`)
      : access("raw", name);
    if (special) lines.push(`const ${input} = ${special};`);
    const place = stemOf(type) + pascalCase(name);
    needsCast ||= !!property.takesUndefined || isInherited(name);
    if (!property.optional) {
      const call = writer.call(property.shape, input, key, place);
      lines.push(`const ${local} = ${call};`);
      members.push(local === name ? name : `${valueKey(name)}: ${local}`);
      continue;
    }
    const call = writer.plainCall(property.shape, input, key, place);
    const isSent = `d.${presenceTest(property)}(${input}, ${key})`;
    optionals.push(`const ${local} = ${isSent} ? ${call} : undefined;`);
    counts.push(`if (${local} !== undefined) keyCount++;`);
    const store = isInherited(name)
      ? `${imports.use("put")}(value, ${key}, ${local})`
      : `${access("value", name)} = ${local}`;
    stores.push(`if (${local} !== undefined) ${store};`);
  }
  lines.push(...optionals);

  const known = keysOf(writer, shape, type);
  const declare = (literal: string) =>
    needsCast
      ? `const value = ${literal} as unknown as ${type};`
      : stores.length > 0
        ? `const value: ${type} = ${literal};`
        : `return ${literal};`;
  let build = declare(members.length > 0 ? `{ ${members.join(", ")} }` : "{}");
  if (build.length > 78)
    build = declare(block(members.map((member) => `${member},`)));
  if (rest) {
    const others = `${imports.use("others")}(value, raw, d, ${known}, ${restArguments(writer, shape, type)});`;
    return lines.concat(build, stores, others, "return d.close(value);");
  }
  if (counts.length > 0)
    lines.push(`let keyCount = ${members.length};`, ...counts);
  return lines.concat(
    `if (d.end(raw, ${counts.length > 0 ? "keyCount" : members.length}, ${known})) return input as ${type};`,
    build,
    stores,
    build.startsWith("return") ? [] : "return value;",
  );
}

function localName(name: string): string {
  const word = FREE_NAME.test(name) ? name : lowerFirstWord(pascalCase(name));
  if (!FREE_NAME.test(word)) return `property${pascalCase(name)}`;
  return TAKEN_NAMES.has(word) ? `${word}Property` : word;
}

/** The decoder of other keys' values, and the keys that it may not have. */
function restArguments(
  writer: DecoderWriter,
  { rest, hidden }: ObjectShape,
  type: string,
): string {
  const decode = writer.functionFor(rest!, `${stemOf(type)}Value`);
  if (!hidden?.length) return decode;
  return `${decode}, ${writer.list(`${stemOf(type)}HiddenKeys`, hidden)}`;
}

/** The method of `Decoder` that tells whether an optional property is there. */
function presenceTest(property: Property): string {
  if (isPatch(property)) return "defined";
  return takesNullAsText(property.shape) ? "givenText" : "given";
}

function patchFormOf(property: Property): string | undefined {
  const form = isPatch(property) && patchReading(property.shape);
  return form && form !== "ambiguous" ? form : undefined;
}

/** An expression for what was sent, where `raw.name` will not do. */
function specialReading(
  { imports }: DecoderWriter,
  property: Property,
  alias: string | undefined,
): string | undefined {
  const { name } = property;
  let code: string | undefined;
  if (alias)
    code = `${imports.use("renamed")}(raw, d, ${quote(name)}, ${quote(alias)})`;
  else if (isInherited(name))
    code = `${imports.use("own")}(raw, ${quote(name)})`;
  const form = patchFormOf(property);
  return form
    ? `${imports.use("patch")}(${code ?? access("raw", name)}, d${form === "by value" ? ", true" : ""})`
    : code;
}

function wideObjectBody(
  writer: DecoderWriter,
  shape: ObjectShape,
  type: string,
): string[] {
  const aliases = aliasesOf(shape);
  const rows = shape.properties.map((property) => {
    const { name, optional } = property;
    const forms = Object.entries({
      ifSent: optional && presenceTest(property),
      alias: aliases.get(name),
      patch: patchFormOf(property),
    }).flatMap(([form, value]) => (value ? `${form}: ${quote(value)}` : []));
    const place = stemOf(type) + pascalCase(name);
    const parts = [quote(name), writer.functionFor(property.shape, place)];
    if (forms.length > 0) parts.push(`{ ${forms.join(", ")} }`);
    return `${writer.imports.use("wideProperty")}(${parts.join(", ")})`;
  });
  const table = writer.table(`${stemOf(type)}Properties`, "WideObject", rows);
  const rest = shape.rest ? `, ${restArguments(writer, shape, type)}` : "";
  return [`return ${table}.decode(input, d, key${rest});`];
}
