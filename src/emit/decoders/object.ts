import { aliasesOf, isPatch, patchReading } from "../../model/forms.js";
import { pascalCase, RESERVED_WORDS } from "../../model/names.js";
import type { ObjectShape, Property } from "../../model/shape.js";
import {
  access,
  block,
  list,
  MAX_LINE,
  quote,
  valueKey,
} from "../print/code.js";
import type { DecoderWriter } from "./writer.js";
import { RUNTIME_NAMES } from "../modules/runtime-imports.js";

/** Keeps names that are made of a whole path short. */
const MAX_PLACE = 40;

/** Leaves out what decoders, constants, globals and our own locals are named like. */
const FREE_NAME = /^(?!decode|(?:part|sent)\d)[a-z]\w*$/;
const TAKEN_NAMES = new Set([
  ..."input d key raw read value".split(" "),
  ...RESERVED_WORDS,
  ...RUNTIME_NAMES,
]);

const isInherited = (name: string): boolean => name in Object.prototype;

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
  const { properties, rest } = shape;
  const aliases = aliasesOf(shape);
  const stem =
    type.length > MAX_PLACE ? "Nested" : type.replace(/\BArguments$/, "");
  const lines = [
    `const raw = d.open<${type}>(input, key);`,
    `if (raw === undefined) return ${imports.use("INVALID")};`,
  ];
  const members: string[] = [];
  const optionals: string[] = [];
  const stores: string[] = [];
  // The literal alone is not yet of the type, or the compiler cannot tell that it is.
  let needsCast = !!rest;

  for (let i = 0; i < properties.length; i++) {
    const property = properties[i]!;
    const { name } = property;
    const key = quote(name);
    const local =
      FREE_NAME.test(name) && !TAKEN_NAMES.has(name) ? name : `part${i}`;
    const special = specialReading(writer, property, aliases.get(name));
    if (special) lines.push(`const sent${i} = ${special};`);
    const input = special ? `sent${i}` : access("raw", name);
    const place = stem + pascalCase(name);
    const call = writer.call(property.shape, input, key, place);
    needsCast ||= !!property.takesUndefined || isInherited(name);
    if (!property.optional) {
      lines.push(`const ${local} = ${call};`);
      members.push(local === name ? name : `${valueKey(name)}: ${local}`);
      continue;
    }
    const isThere = isPatch(property)
      ? `${input} !== undefined`
      : `d.given(${input}, ${key})`;
    const counted = rest ? call : `(read++, ${call})`;
    const gap = isThere.length + counted.length > MAX_LINE - 30 ? "\n  " : " ";
    optionals.push(
      `const ${local} = ${isThere}${gap}? ${counted}${gap}: undefined;`,
    );
    const store = isInherited(name)
      ? `${imports.use("put")}(value, ${key}, ${local})`
      : `${access("value", name)} = ${local}`;
    stores.push(`if (${local} !== undefined) ${store};`);
  }

  const keys = properties.map(({ name }) => name);
  const known = writer.words(`${type}Keys`, keys.concat([...aliases.values()]));
  const counts = optionals.length > 0 && !rest;
  if (counts) lines.push(`let read = ${members.length};`);
  const line = `{ ${members.join(", ")} }`;
  const literal =
    members.length > 0 && line.length <= MAX_LINE - 30
      ? line
      : block(members.map((member) => `${member},`));
  const build = needsCast
    ? `const value = ${literal} as unknown as ${type};`
    : `const value: ${type} = ${literal};`;
  if (rest)
    return lines.concat(
      optionals,
      build,
      stores,
      `${imports.use("others")}(value, raw, d, ${known}, ${list(shape.hidden ?? [])}, ${writer.functionFor(rest, `${stem}Value`)});`,
      "return d.close(value);",
    );
  return lines.concat(
    optionals,
    `if (d.end(raw, ${counts ? "read" : members.length}, ${known})) return input as ${type};`,
    build,
    stores,
    "return value;",
  );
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
  const reading = isPatch(property) && patchReading(property.shape);
  return reading && reading !== "ambiguous"
    ? `${imports.use("patch")}(${code ?? access("raw", name)}, d${reading === "by value" ? ", true" : ""})`
    : code;
}
