import type {
  Projection,
  ProjectionMember,
  ProjectionParts,
} from "./projection.js";
import { jsonLabel, type JsonLabel } from "./json-buffer.js";

/** One of the types that a value may have, with no union or reference left. */
interface Variant extends ProjectionMember {
  use: ProjectionParts;
}

export interface Field {
  key: string;
  /** Absent for an undeclared key, which may never come again. */
  label: JsonLabel | undefined;
  /** Absent where the property is not seen. */
  layout: Layout | undefined;
}

/** A record may have any number of keys, and a layout lasts as long as the process. */
const MAX_RECENT = 200;

const SCALAR: ProjectionParts = {};
const REJECTION: ProjectionParts = {};
const ANY: ProjectionParts = { rest: "any", values: "any", items: "any" };
const NAMED = { scalar: SCALAR, rejection: REJECTION, any: ANY };

const layouts = /* @__PURE__ */ new Map<string, Layout>();
const rootLayouts = /* @__PURE__ */ new Map<Projection, Layout>();
const partIds = /* @__PURE__ */ new Map<object | undefined, number>();

export function layoutOf(projection: Projection): Layout {
  let layout = rootLayouts.get(projection);
  if (!layout) rootLayouts.set(projection, (layout = merged([projection], [])));
  return layout;
}

/** Equal layouts are one object, so a recursive type has only so many. */
function merged(projections: Projection[], inherited: string[]): Layout {
  const concealed = new Set(inherited);
  const variants = new Map<string, Variant>();
  const add = ({ when, has, use }: ProjectionMember): void => {
    if (typeof use === "function") return add({ when, has, use: use() });
    const parts = typeof use === "string" ? NAMED[use] : use;
    for (const key of parts.conceals ?? []) concealed.add(key);
    if (parts.anyOf) {
      for (const member of parts.anyOf) add({ when, has, ...member });
      return;
    }
    const key = [parts, when, has].map(partId).join(" ");
    variants.set(key, { when, has, use: parts });
  };
  for (const use of projections) add({ use });
  const key = JSON.stringify([[...variants.keys()], [...concealed]]);
  let layout = layouts.get(key);
  if (!layout) {
    layout = new Layout([...variants.values()], [...concealed], []);
    layouts.set(key, layout);
  }
  return layout;
}

function partId(part: object | undefined): number | undefined {
  if (!partIds.has(part)) partIds.set(part, partIds.size);
  return partIds.get(part);
}

/** The projections that hold at one place, merged for quick lookup as they are used. */
export class Layout {
  readonly isAny: boolean;
  readonly isRejection: boolean;
  /** The keys that some type at this place hides. */
  readonly hidden: string[];
  /** How many items of a list have a layout of their own. */
  readonly arity: number;
  /** The fields of the last object, by position. The next is likely to have the same. */
  private readonly recent: Field[] = [];
  private readonly variants: Variant[];
  private readonly concealed: string[];
  private readonly alsoHidden: string[];
  private readonly hasTests: boolean;
  private readonly narrowed = new Map<string, Layout>();
  private readonly parts = new Map<string | number, Layout | undefined>();
  private otherItems: Layout | undefined;
  private allHidden: Set<string> | undefined;
  private declaredFields: Map<string, Field> | undefined;

  constructor(variants: Variant[], concealed: string[], alsoHidden: string[]) {
    this.variants = variants;
    this.concealed = concealed;
    this.alsoHidden = alsoHidden;
    this.hidden = variants.flatMap(({ use }) => use.hidden ?? []);
    this.arity = Math.max(
      0,
      ...variants.map(({ use }) => use.elements?.length ?? 0),
    );
    this.isAny = variants.some(({ use }) => use === ANY);
    this.isRejection = variants.some(({ use }) => use === REJECTION);
    this.hasTests = variants.some(({ when, has }) => when ?? has);
  }

  /** Keeps the members of a union that an object fits, or all if it fits none. */
  narrow(value: object): Layout {
    if (!this.hasTests) return this;
    const fitting = this.variants.map((variant) => fitsMember(value, variant));
    const fitsOne = this.variants.some(
      ({ use }, i) => fitting[i] && (use.properties ?? use.rest),
    );
    if (!fitsOne) return this;
    const key = fitting.join();
    let layout = this.narrowed.get(key);
    if (!layout) {
      const kept = this.variants.filter((_, i) => fitting[i]);
      layout = new Layout(kept, this.concealed, this.hidden);
      this.narrowed.set(key, layout);
    }
    return layout;
  }

  /** The declared properties, and the keys that no index signature may pass on. */
  get fields(): Map<string, Field> {
    if (this.declaredFields) return this.declaredFields;
    const fields = new Map<string, Field>();
    const set = (key: string, layout?: Layout) =>
      fields.set(key, { key, label: jsonLabel(key), layout });
    for (const key of [...this.concealed, ...this.alsoHidden]) set(key);
    for (const { use } of this.variants) {
      for (const key of Object.keys(use.properties ?? {})) {
        const declared = ({ properties = {}, rest }: ProjectionParts) =>
          Object.prototype.hasOwnProperty.call(properties, key)
            ? properties[key]
            : rest;
        if (!fields.get(key)?.layout) set(key, this.below(declared));
      }
    }
    for (const key of this.hidden) set(key);
    return (this.declaredFields = fields);
  }

  /** The field for an object's key, which stands at `position` among its keys. */
  fieldAt(position: number, key: string): Field {
    const guess = this.recent[position];
    if (guess !== undefined && guess.key === key) return guess;
    const field = this.fields.get(key) ?? {
      key,
      label: undefined,
      layout: this.part("rest"),
    };
    if (position < MAX_RECENT) this.recent[position] = field;
    return field;
  }

  /** Every key that is hidden at this place or anywhere below it. */
  get hiddenBelow(): Set<string> {
    if (this.allHidden) return this.allHidden;
    const hidden = new Set<string>();
    const all = new Set<Projection | undefined>(
      this.variants.map(({ use }) => use),
    );
    for (const each of all) {
      if (typeof each === "function") all.add(each());
      if (typeof each !== "object") continue;
      const { properties = {}, elements = [], anyOf = [] } = each;
      for (const key of each.hidden ?? []) hidden.add(key);
      for (const { use } of anyOf) all.add(use);
      for (const part of [...Object.values(properties), ...elements])
        all.add(part);
      all.add(each.rest).add(each.values).add(each.items);
    }
    return (this.allHidden = hidden);
  }

  /** The items past those of a tuple. An array passes for a `Record<string, any>`. */
  get items(): Layout | undefined {
    const { arity } = this;
    return (this.otherItems ??=
      this.part(arity) ?? (arity ? undefined : this.part("rest")));
  }

  /** The layout of undeclared keys, of a `Map`'s values, or of the item at an index. */
  part(which: "rest" | "values" | number): Layout | undefined {
    if (!this.parts.has(which)) {
      const layout = this.below((parts) =>
        typeof which === "number"
          ? (parts.elements?.[which] ?? parts.items)
          : parts[which],
      );
      this.parts.set(which, layout);
    }
    return this.parts.get(which);
  }

  private below(
    pick: (parts: ProjectionParts) => Projection | undefined,
  ): Layout | undefined {
    const found = this.variants.flatMap(({ use }) => pick(use) ?? []);
    return found.length > 0 ? merged(found, this.concealed) : undefined;
  }
}

function fitsMember(value: object, { when, has }: Variant): boolean {
  for (const key in when) {
    if (!when[key]?.includes(value[key as keyof object])) return false;
  }
  return !has || has.every((key) => key in value);
}
