import { aliasesOf, isPatch, patchReading } from "../model/forms.js";
import { pascalCase, UniqueNames } from "../model/names.js";
import type { ObjectShape, Property } from "../model/shape.js";
import { access, block, list, MAX_LINE, quote, valueKey } from "./code.js";
import type { DecoderWriter } from "./decoders.js";

/** Keeps names that are made of a whole path short. */
const MAX_PLACE = 40;

const isInherited = (name: string): boolean => name in Object.prototype;

/** The statements that decode an object into a value of the type named `type`. */
export function objectBody(
  writer: DecoderWriter,
  shape: ObjectShape,
  type: string,
): string[] {
  const { imports } = writer;
  const aliases = aliasesOf(shape);
  const stem =
    type.length > MAX_PLACE ? "Nested" : type.replace(/Arguments$/, "");
  const names = new UniqueNames();
  const locals: string[] = [];
  const required: string[] = [];
  const optional: string[] = [];

  /** An expression for what was sent, safe to repeat. */
  const sent = (property: Property): string => {
    const { name } = property;
    const alias = aliases.get(name);
    const plain = access("raw", name);
    let code = plain;
    if (alias)
      code = `${imports.use("renamed")}(raw, d, ${quote(name)}, ${quote(alias)})`;
    else if (isInherited(name))
      code = `${imports.use("own")}(raw, ${quote(name)})`;
    const reading = isPatch(property) && patchReading(property.shape);
    if (reading && reading !== "ambiguous")
      code = `${imports.use("patch")}(${code}, d${reading === "by value" ? ", true" : ""})`;
    if (code === plain) return code;
    const local = names.take(`sent${pascalCase(name)}`);
    locals.push(`const ${local} = ${code};`);
    return local;
  };

  for (const property of shape.properties) {
    const { name } = property;
    const [input, key] = [sent(property), quote(name)];
    const call = writer.call(
      property.shape,
      input,
      key,
      stem + pascalCase(name),
    );
    if (!property.optional) {
      required.push(`${valueKey(name)}: ${call},`);
      continue;
    }
    const isThere = isPatch(property)
      ? `${input} !== undefined`
      : `d.given(${input}, ${key})`;
    const store = isInherited(name)
      ? `${imports.use("put")}(value, ${key}, ${call})`
      : `${access("value", name)} = ${call}`;
    const steps = shape.rest ? [`${store};`] : ["read++;", `${store};`];
    const line = shape.rest ? steps[0]! : `{ ${steps.join(" ")} }`;
    const fits = isThere.length + line.length <= MAX_LINE;
    optional.push(`if (${isThere}) ${fits ? line : block(steps)}`);
  }

  const known = writer.words(`${type}Keys`, [
    ...shape.properties.map(({ name }) => name),
    ...aliases.values(),
  ]);
  const counts = optional.length > 0 && !shape.rest;
  const remaining = shape.rest
    ? `${imports.use("others")}(value, raw, d, ${known}, ${list(shape.hidden ?? [])}, ${writer.functionFor(shape.rest, `${stem}Value`)});`
    : `if (d.hasMore(raw, ${counts ? "read" : required.length})) d.only(raw, ${known});`;
  // The literal alone is not yet of the type, or the compiler cannot tell that it is.
  const needsCast =
    shape.rest ||
    shape.properties.some(
      ({ name, takesUndefined }) => takesUndefined || isInherited(name),
    );
  return [
    `const raw = d.open<${type}>(input, key);`,
    `if (raw === undefined) return ${imports.use("INVALID")};`,
    ...locals,
    needsCast
      ? `const value = ${block(required)} as unknown as ${type};`
      : `const value: ${type} = ${block(required)};`,
    ...(counts ? [`let read = ${required.length};`] : []),
    ...optional,
    remaining,
    "return d.close(value);",
  ];
}
