import { tupleKeys, variantsOf, type Variant } from "../../model/forms.js";
import { pascalCase } from "../../model/names.js";
import {
  reachable,
  resolve,
  type Shape,
  type UnionShape,
} from "../../model/shape.js";
import { sharedName } from "../../model/shared-names.js";
import { block, literal, quote } from "../print/code.js";
import { keysOf } from "./object.js";
import { decodedMembers, holdsValidators, isValidated } from "./validators.js";
import type { DecoderWriter } from "./writer.js";

/** The kinds of JSON: how each is recognised, and how a failure names it. */
const KINDS = {
  null: { test: "", noun: "null" },
  string: { test: 'typeof input === "string"', noun: "a string" },
  number: { test: "isNumber(input)", noun: "a number" },
  boolean: { test: 'typeof input === "boolean"', noun: "a boolean" },
  array: { test: "Array.isArray(input)", noun: "an array" },
  object: { test: "isObject(input)", noun: "an object" },
};

/** A `switch` compares its cases one by one. */
const MAX_CASES = 16;

type Kind = keyof typeof KINDS;

function naturalKinds(shape: Shape): Kind[] {
  const resolved = resolve(shape);
  switch (resolved.kind) {
    case "enum":
      return [
        ...new Set(resolved.members.map(({ value }) => typeof value as Kind)),
      ];
    case "builtin":
      return ["string"];
    case "tuple":
      return ["array"];
    case "record":
      return ["object"];
    case "union":
      return resolved.members.flatMap(naturalKinds);
    case "any":
      return Object.keys(KINDS) as Kind[];
    default:
      return [resolved.kind];
  }
}

function strictKind(shape: Shape): Kind | undefined {
  const resolved = resolve(shape);
  if (resolved.kind === "record") return "array";
  return resolved.kind === "tuple" && tupleKeys(resolved)
    ? "object"
    : undefined;
}

/**
 * The statements that decode a union. Only the members that take the kind of
 * JSON that came are tried, so no repair ever turns one member into another.
 */
export function unionBody(
  writer: DecoderWriter,
  shape: UnionShape,
  type: string,
): string[] {
  const { imports } = writer;
  const members = [...new Set(decodedMembers(shape))];
  const self = `decode${type}`;
  const lines: string[] = [];
  const nouns: string[] = [];
  for (const [kind, { test, noun }] of Object.entries(KINDS)) {
    let takers = members.filter((member) =>
      naturalKinds(member).includes(kind as Kind),
    );
    if (takers.length > 0) nouns.push(noun);
    else takers = members.filter((member) => strictKind(member) === kind);
    if (takers.length === 0) continue;
    if (kind === "number" || kind === "object")
      imports.use(kind === "number" ? "isNumber" : "isObject");
    // Null goes through a schema too, which may turn it into something else.
    const checked = kind === "null" && takers.every(isValidated);
    lines.push(
      kind === "null"
        ? `if (${writer.isNull(shape, "input", "key")}) return ${checked ? writer.plainCall(takers[0]!, "input", "key", type) : "null"};`
        : `if (${test}) ${choose(writer, takers, type, kind)}`.replace(
            " \n",
            "\n",
          ),
    );
  }
  const expected = quote(nouns.join(", ").replace(/, ([^,]+)$/, " or $1"));
  lines.push(
    `return ${imports.use("otherKind")}(input, d, key, ${expected}, ${nouns.includes(KINDS.string.noun)}, ${self});`,
  );
  return lines;
}

function choose(
  writer: DecoderWriter,
  takers: Shape[],
  type: string,
  kind: string,
): string {
  if (takers.length === 1)
    return `return ${writer.call(takers[0]!, "input", "key", type + pascalCase(kind))};`;
  const tagged = variantsOf(takers);
  if (tagged) return chooseByTag(writer, tagged.tag, tagged.variants, type);

  const rows = takers.map((member) => {
    const decode = writer.functionFor(member, type + sharedName(member));
    const parts = [decode];
    const object = resolve(member);
    if (object.kind === "object" && !object.rest) {
      parts.push(keysOf(writer, object, decode.replace("decode", "")));
      if (object.properties.every(({ optional }) => optional))
        parts.push("true");
    }
    return `${writer.imports.use("unionMember")}(${parts.join(", ")})`;
  });
  const name = `${type}${pascalCase(kind)}s`;
  const call = `${writer.table(name, "UntaggedUnion", rows)}.decode(input, d, key)`;
  if (!needsSchemasToChoose(takers)) return `return ${call};`;
  const decoders = takers.map((member) => writer.functionFor(member, type));
  return `return ${writer.imports.use("severalFits")}(input, d, key, [${decoders.join(", ")}]) ?? ${call};`;
}

/** Not where a member is recursive outside its schema, as each level would double the work. */
function needsSchemasToChoose(members: Shape[]): boolean {
  const isFinite = (member: Shape) =>
    isValidated(member) ||
    [...reachable(member)].every(({ kind }) => kind !== "ref");
  return members.some(holdsValidators) && members.every(isFinite);
}

function chooseByTag(
  writer: DecoderWriter,
  tag: string,
  variants: Variant[],
  type: string,
): string {
  const { imports } = writer;
  const placeOf = ({ values }: Variant) => type + pascalCase(String(values[0]));
  const all = variants.flatMap(({ values }) => values);
  if (all.length > MAX_CASES) {
    const rows = variants.map((variant) => {
      const decode = writer.functionFor(variant.shape, placeOf(variant));
      return `${imports.use("unionVariant")}(${decode}, ${variant.values.map(literal).join(", ")})`;
    });
    const table = writer.table(`${type}Variants`, "TaggedUnion", rows);
    return `return ${table}.decode(input, d, key, ${quote(tag)});`;
  }
  const cases = variants.flatMap((variant) => [
    ...variant.values.map((value) => `case ${literal(value)}:`),
    `  return ${writer.call(variant.shape, "input", "key", placeOf(variant))};`,
  ]);
  cases.push(
    "default:",
    `  return ${imports.use("retag")}(input, d, key, ${quote(tag)}, ${writer.list(`${type}Tags`, all)}, decode${type});`,
  );
  return `\n  switch (input[${quote(tag)}]) ${block(cases).replaceAll("\n", "\n  ")}`;
}
