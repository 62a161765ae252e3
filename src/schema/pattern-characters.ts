// Characters and classes, with only the escapes that JavaScript and a grammar share.
import type { AST } from "@eslint-community/regexpp";

const SHORTHANDS = new Map([
  ["\\d", "0-9"],
  ["\\w", "A-Za-z0-9_"],
]);

/**
 * A grammar matches a pattern against the JSON text. One that takes a control
 * character, `"` or `\` lets the model write broken JSON. Half of a surrogate
 * pair is no character to a server.
 */
const UNSAFE_RANGES = [
  [0x00, 0x1f],
  [0x22, 0x22],
  [0x5c, 0x5c],
  [0xd800, 0xdfff],
] as const;

const HYPHEN = "\\x2d";

/** A character outside a class, unless it needs one. */
export function literalOf({
  value,
  parent,
}: AST.Character): string | undefined {
  const character = String.fromCodePoint(value);
  const isSyntax = /[$()*+.?[\]^{|}]/.test(character);
  // llama.cpp repeats only a character's last byte, and all the text before an escape.
  if (parent.type === "Quantifier" && (isSyntax || value > 0x7e))
    return undefined;
  if (isSyntax) return `\\${character}`;
  return isSafe(value, value) && isVisible(character) ? character : undefined;
}

/** A class that spells its members out, if they are all safe. */
export function classOf(members: AST.Node[]): string | undefined {
  const items = members.map(speltOut);
  if (items.length === 0 || items.includes(undefined)) return undefined;
  const listed = items.filter((item) => item !== HYPHEN);
  // Last in a class, a hyphen stands for itself.
  return `[${listed.join("")}${listed.length < items.length ? "-" : ""}]`;
}

function speltOut(node: AST.Node): string | undefined {
  if (node.type === "Character")
    return isSafe(node.value, node.value) ? inClass(node.value) : undefined;
  if (node.type !== "CharacterClassRange") return SHORTHANDS.get(node.raw);
  const [first, last] = [node.min.value, node.max.value];
  return isSafe(first, last) ? `${inClass(first)}-${inClass(last)}` : undefined;
}

function isSafe(first: number, last: number): boolean {
  return UNSAFE_RANGES.every(([from, to]) => last < from || first > to);
}

function inClass(code: number): string {
  const character = String.fromCodePoint(code);
  if ("[]".includes(character)) return `\\${character}`;
  if (code > 0xffff || (isVisible(character) && !"^-".includes(character)))
    return character;
  const hex = code.toString(16);
  return code > 0xff ? `\\u${hex.padStart(4, "0")}` : `\\x${hex}`;
}

function isVisible(character: string): boolean {
  return character === " " || !/[\p{C}\p{Z}]/u.test(character);
}
