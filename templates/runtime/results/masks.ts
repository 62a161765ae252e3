import type { Mask } from "../dispatch/table.js";

/** Follows a tool's masks through one result, to find `@hidden` properties. */
export class Masking {
  private readonly masks: readonly Mask[];
  /** By object, since one may also be reached where its type is not declared. */
  private readonly known = new Map<unknown, Mask[]>();

  constructor(masks: readonly Mask[], result: unknown) {
    const hide = masks.flatMap((mask) => mask.hide ?? []);
    this.masks = [...masks, { hide, each: masks.length }];
    const queue: [unknown, Mask][] = masks[0] ? [[result, masks[0]]] : [];
    for (const [value, mask] of queue) {
      if (typeof value !== "object" || value === null) continue;
      const applied = this.known.get(value) ?? [];
      if (applied.includes(mask)) continue;
      this.known.set(value, [...applied, mask]);
      if (!mask.keys && mask.each === undefined) continue;
      for (const [key, item] of storedEntries(value)) {
        for (const next of this.below([mask], key)) queue.push([item, next]);
      }
    }
  }

  /** Hides every hidden name at any depth, for shapes that no type describes. */
  get everywhere(): Mask[] {
    return this.masks.slice(-1);
  }

  /** The masks of an object, given those of the place where it stands. */
  of(value: object, ofPlace: Mask[]): Mask[] {
    const known = this.known.get(value) ?? [];
    const more = known.filter((mask) => !ofPlace.includes(mask));
    return more.length > 0 ? [...ofPlace, ...more] : ofPlace;
  }

  below(masks: Mask[], key: unknown): Mask[] {
    if (masks.length === 0) return masks;
    const found: Mask[] = [];
    for (const { keys, each } of masks) {
      const index = keys?.find(([name]) => name === key)?.[1] ?? each;
      const next = this.masks[index ?? -1];
      if (next && !found.includes(next)) found.push(next);
    }
    return found;
  }
}

/** Leaves getters alone: they may throw, or make new objects without end. */
function storedEntries(value: object): Iterable<[unknown, unknown]> {
  if (value instanceof Map || value instanceof Set) return value.entries();
  if (Array.isArray(value)) return Object.entries(value);
  return Object.keys(value).map((key) => [
    key,
    Object.getOwnPropertyDescriptor(value, key)?.value,
  ]);
}
