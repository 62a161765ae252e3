import type { JsonObject } from "../model/json.js";
import { PORTABLE, STRICT_FORMATS, type Dialect } from "../schema/dialect.js";
import { foldExpanded } from "../schema/measure.js";
import { CHAT_EXPORTS, type Provider } from "./provider.js";

const KEYS = /^[A-Za-z0-9_.-]{1,64}$/;

/** For a schema that may reach Claude, or a model that takes fewer keywords. */
export const CLAUDE_OR_OTHER: Dialect = { ...PORTABLE, keys: KEYS };

// https://platform.claude.com/docs/en/build-with-claude/structured-outputs
const STRICT: Dialect = {
  closed: true,
  requiresAll: false,
  fitsGrammars: true,
  keys: KEYS,
  keeps(name, bound) {
    if (name === "pattern") return !/\{(\d+,)?\d{3}/.test(String(bound));
    if (name === "format")
      return bound === "uri" || STRICT_FORMATS.includes(String(bound));
    return name === "minItems" && Number(bound) <= 1;
  },
  // Its SDK withholds `items` from `["array", "null"]`, lest the API refuse them.
  lacks: ["null in enum", "items beside a list of types"],
  recursion: "nowhere",
};

/** What the strict tools of one request may add up to. */
const BUDGET = { tools: 20, "optional parameters": 24, "union parameters": 16 };

type Cost = typeof BUDGET;

function costOf(root: JsonObject): Cost {
  const total = (own: (schema: JsonObject) => number) =>
    foldExpanded(root, (schema, below) =>
      below.reduce((a, b) => a + b, own(schema)),
    );
  return {
    tools: 1,
    "optional parameters": total(
      ({ properties = {}, required = [] }) =>
        Object.keys(properties!).length - Object.keys(required!).length,
    ),
    "union parameters": total(({ anyOf, type }) =>
      Number(!!anyOf || Array.isArray(type)),
    ),
  };
}

/** Takes the cheapest tools first, so that as many as possible fit. */
function overLimits(
  schemas: JsonObject[],
  answers: JsonObject[] = [],
): (string | undefined)[] {
  const kinds = Object.keys(BUDGET) as (keyof Cost)[];
  const share = (cost: Cost) =>
    kinds.reduce((sum, kind) => sum + cost[kind] / BUDGET[kind], 0);
  const costs = schemas.map(costOf);
  const left = { ...BUDGET };
  for (const kind of kinds.filter((each) => each !== "tools"))
    left[kind] -= Math.max(0, ...answers.map((answer) => costOf(answer)[kind]));
  const reasons = new Map<Cost, string>();
  for (const cost of costs.toSorted((a, b) => share(a) - share(b))) {
    const over = kinds.find((kind) => cost[kind] > left[kind]);
    if (over)
      reasons.set(
        cost,
        `a request's strict budget of ${BUDGET[over]} ${over} has no room for it`,
      );
    else for (const kind of kinds) left[kind] -= cost[kind];
  }
  return costs.map((cost) => reasons.get(cost));
}

export const anthropic: Provider = {
  title: "Anthropic Messages",
  toolNames: /^[\w-]{1,64}$/,
  dialect: { ...CLAUDE_OR_OTHER, staysExact: true },
  strictness: { byDefault: false, dialect: STRICT, overLimits },
  cacheMinimum: [1024, 4096],
  takesExamples: true,
  exports: CHAT_EXPORTS,
  envelope: ({ heading, schema, strict, examples }) => ({
    ...heading,
    input_schema: schema,
    ...(strict && { strict }),
    ...(examples.length > 0 && { input_examples: examples }),
  }),
};
