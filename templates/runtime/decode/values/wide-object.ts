import type { Decode, Decoder } from "../decoder.js";
import { own, patch, put, renamed } from "./forms.js";
import { INVALID } from "../pass.js";
import type { Key } from "../wording.js";

interface PropertyForms {
  /** For an optional property, the method that tells whether it is there. */
  ifSent?: "given" | "givenText" | "defined";
  alias?: string;
  patch?: "by key" | "by value";
}

interface PropertyRule extends PropertyForms {
  name: string;
  decode: Decode<unknown>;
}

export function wideProperty(
  name: string,
  decode: Decode<unknown>,
  forms?: PropertyForms,
): PropertyRule {
  return { name, decode, ...forms };
}

/**
 * An object with so many properties that a statement for each would not compile,
 * and would make even `{}` slow. It looks only at the keys that were sent.
 */
export class WideObject {
  private readonly properties: () => PropertyRule[];
  private readonly byKey = new Map<string, PropertyRule>();
  private required: PropertyRule[] = [];
  private known: string[] = [];

  constructor(properties: () => PropertyRule[]) {
    this.properties = properties;
  }

  /** `rest` decodes the value of any other key that is not `hidden`. */
  decode<T>(
    input: unknown,
    d: Decoder,
    key: Key,
    rest?: Decode<unknown>,
    hidden?: readonly string[],
  ): T {
    const raw = d.open(input, key);
    if (raw === undefined) return INVALID;
    if (this.known.length === 0) this.index();
    const value = {};
    for (const rule of this.required) decodeProperty(rule, raw, d, value);
    for (const name of Object.keys(raw)) {
      if (d.stopped) break;
      const rule = this.byKey.get(name);
      if (raw[name] === undefined || (rule && !rule.ifSent)) continue;
      if (rule) decodeProperty(rule, raw, d, value);
      else if (!rest || hidden?.includes(name)) d.unknownKey(name, this.known);
      else {
        d.spend(name.length);
        put(value, name, rest(raw[name], d, name));
      }
    }
    return d.close(d.converted(value as T));
  }

  private index(): void {
    const rules = this.properties();
    for (const rule of rules)
      this.byKey.set(rule.name, rule).set(rule.alias ?? rule.name, rule);
    this.required = rules.filter(({ ifSent }) => !ifSent);
    this.known = [...this.byKey.keys()];
  }
}

function decodeProperty(
  rule: PropertyRule,
  raw: object,
  d: Decoder,
  value: object,
): void {
  const { name, alias, ifSent } = rule;
  let sent = alias ? renamed(raw, d, name, alias) : own(raw, name);
  if (rule.patch) sent = patch(sent, d, rule.patch === "by value");
  if (!ifSent || d[ifSent](sent, name))
    put(value, name, rule.decode(sent, d, name));
}
