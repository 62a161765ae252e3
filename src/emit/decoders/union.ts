import { taggingOf, tupleKeys } from "../../model/forms.js";
import { pascalCase } from "../../model/names.js";
import {
  alternatives,
  reachable,
  resolve,
  type Shape,
  type UnionShape,
} from "../../model/shape.js";
import { sharedName } from "../../model/shared-names.js";
import { block, literal, quote } from "../print/code.js";
import type { DecoderWriter } from "./writer.js";

/** The kinds of JSON: how each is recognised, and how a failure names it. */
const KINDS = {
  null: { test: "input === null", noun: "null" },
  string: { test: 'typeof input === "string"', noun: "a string" },
  number: { test: "isNumber(input)", noun: "a number" },
  boolean: { test: 'typeof input === "boolean"', noun: "a boolean" },
  array: { test: "Array.isArray(input)", noun: "an array" },
  object: { test: "isObject(input)", noun: "an object" },
};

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
    case "any":
    case "union":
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
  const members = [...new Set(alternatives(shape))];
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
    lines.push(
      `if (${test}) ${kind === "null" ? "return null;" : choose(writer, takers, type, kind)}`,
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
  const { imports } = writer;

  if (takers.length === 1)
    return `return ${writer.call(takers[0]!, "input", "key", type + pascalCase(kind))};`;

  const tagging = taggingOf(takers);
  if (tagging) {
    const cases = takers.map((member, i) => {
      const values = tagging.values[i]!;
      const labels = values.map((value) => `case ${literal(value)}:`).join(" ");
      return `${labels}\n  return ${writer.call(member, "input", "key", type + pascalCase(String(values[0])))};`;
    });
    const [key, all] = [
      quote(tagging.key),
      writer.words(`${type}Tags`, tagging.values.flat()),
    ];
    cases.push(
      `default:\n  return ${imports.use("retag")}(input, d, key, ${key}, ${all}, decode${type});`,
    );
    return `switch (input[${key}]) ${block(cases)}`;
  }
  const decoders = takers.map((member) =>
    writer.functionFor(member, type + sharedName(member)),
  );
  const nests = takers.some((member) =>
    [...reachable(member)].some((inner) => inner.kind === "union"),
  );
  const listed =
    decoders.length > 3
      ? block(decoders.map((name) => `${name},`)).slice(1, -1)
      : decoders.join(", ");
  return `return ${imports.use("oneOf")}<${type}>(input, d, key, [${listed}]${nests ? ", true" : ""});`;
}
