// Rewrites a pattern with only anchors at its ends, literals, spelt-out classes,
// plain groups and greedy repeats: the part of the syntax that every server reads.
import { createRequire } from "node:module";
import type * as Regexpp from "@eslint-community/regexpp";
import type { AST } from "@eslint-community/regexpp";
import { classOf, literalOf } from "./pattern-characters.js";

const require = createRequire(import.meta.url);

/** The most that a pattern's repeat counts may add up to. Each makes a rule. */
const MAX_REPEATS = 1000;

export interface SimplePattern {
  /** Matches every text that the original does. */
  pattern: string;
  /** It matches no others, since it has lost no lookaround or word boundary. */
  isExact: boolean;
}

const known = new Map<string, SimplePattern | undefined>();

/** Gives `undefined` where the simple syntax has nothing that comes close. */
export function simplifyPattern(source: string): SimplePattern | undefined {
  if (!known.has(source)) known.set(source, simplify(source));
  return known.get(source);
}

function simplify(source: string): SimplePattern | undefined {
  const regexpp: typeof Regexpp = require("@eslint-community/regexpp");
  const root = new regexpp.RegExpParser().parsePattern(
    source,
    0,
    source.length,
    { unicode: true },
  );
  if (repeatsIn(root.alternatives) > MAX_REPEATS) return undefined;
  const branches = anchored(root.alternatives);
  if (branches.includes(undefined)) return undefined;
  let isExact = true;
  regexpp.visitRegExpAST(root, {
    onAssertionEnter: (node) => (isExact &&= isAnchor(node)),
  });
  const body = branches.length > 1 ? `(${branches.join("|")})` : branches[0];
  return { pattern: `^${body}$`, isExact };
}

/** Each alternative without its anchors. One that lacks them takes any character. */
function anchored(alternatives: AST.Alternative[]): (string | undefined)[] {
  return alternatives.flatMap(({ elements }) => {
    const [first, last] = [elements[0], elements.at(-1)];
    if (first && first === last && isGroup(first))
      return anchored(first.alternatives);
    const isWhole = first?.raw === "^" && last?.raw === "$";
    return isWhole ? sequence(elements.slice(1, -1)) : undefined;
  });
}

function sequence(elements: AST.Element[]): string | undefined {
  const parts = elements.map(element);
  return parts.includes(undefined) ? undefined : parts.join("");
}

function element(node: AST.Element): string | undefined {
  if (isGroup(node)) {
    const branches = node.alternatives.map(({ elements }) =>
      sequence(elements),
    );
    return branches.includes(undefined) ? undefined : `(${branches.join("|")})`;
  }
  switch (node.type) {
    case "Character":
      return literalOf(node) ?? classOf([node]);
    case "CharacterSet":
      return classOf([node]);
    case "CharacterClass":
      return node.negate ? undefined : classOf(node.elements);
    case "Quantifier": {
      const repeated = element(node.element);
      const count = node.raw.slice(
        node.element.raw.length,
        node.greedy ? undefined : -1,
      );
      return repeated && repeated + count;
    }
    case "Assertion":
      return isAnchor(node) ? undefined : "";
    default:
      return undefined;
  }
}

function isGroup(node: AST.Element): node is AST.Group | AST.CapturingGroup {
  return (
    node.type === "CapturingGroup" || (node.type === "Group" && !node.modifiers)
  );
}

function isAnchor({ kind }: AST.Assertion): boolean {
  return kind === "start" || kind === "end";
}

function repeatsIn(alternatives: AST.Alternative[]): number {
  const count = (node: AST.Element): number => {
    if (isGroup(node)) return repeatsIn(node.alternatives);
    if (node.type !== "Quantifier") return 0;
    const times = node.max === Infinity ? node.min : node.max;
    return Math.max(times, 1) + count(node.element);
  };
  return alternatives
    .flatMap(({ elements }) => elements)
    .reduce((sum, node) => sum + count(node), 0);
}
