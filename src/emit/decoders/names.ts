import { listConstraints } from "../../model/constraints.js";
import { pascalCase, snakeCase, UniqueNames } from "../../model/names.js";
import type { Shape } from "../../model/shape.js";
import { countUses, sharedName } from "../../model/shared-names.js";
import { RUNTIME_NAMES } from "../modules/runtime-imports.js";

const GLOBALS = "Array Date Map Number Record RegExp Set Infinity".split(" ");

/** Names shapes. A name that is taken gives way to a fuller one, not to a number. */
export class ShapeNames {
  readonly #taken = new Set([...GLOBALS, ...RUNTIME_NAMES]);
  readonly #numbered = new UniqueNames(this.#taken);
  readonly #names = new Map<Shape, string>();
  readonly #uses: Map<Shape, number>;
  /** Of the shapes with one declared name, the one that use sites added least to. */
  readonly #owners = new Map<string, Shape>();
  /** The properties that each shape is the type of. */
  readonly #holders = new Map<Shape, Set<string>>();

  constructor(roots: Shape[]) {
    this.#uses = countUses(roots);
    for (const shape of this.#uses.keys()) {
      const owner = shape.name && this.#owners.get(shape.name);
      if (shape.name && (!owner || ruleCount(shape) < ruleCount(owner)))
        this.#owners.set(shape.name, shape);
      for (const property of shape.kind === "object" ? shape.properties : []) {
        if (this.#uses.get(property.shape) === 1) continue;
        const names = this.#holders.get(property.shape) ?? new Set();
        this.#holders.set(property.shape, names.add(property.name));
      }
    }
  }

  get(shape: Shape): string | undefined {
    return this.#names.get(shape);
  }

  /** The shape's declared name or else, if it stands in one place only, `place`. */
  take(shape: Shape, place: string): string {
    const candidates = this.#candidates(shape, place);
    const name = this.#numbered.take(
      candidates.find((each) => !this.#taken.has(each)) ?? place,
    );
    this.#taken.add(name);
    this.#names.set(shape, name);
    return name;
  }

  /** A type that is always under `pay` is `Pay`, unless that is a declared name. */
  #byHolder(shape: Shape): string[] {
    const [holder, another] = this.#holders.get(shape) ?? [];
    const name = holder && !another ? pascalCase(holder) : "";
    return /^[A-Z]/.test(name) && !this.#owners.has(name) ? [name] : [];
  }

  #candidates(shape: Shape, place: string): string[] {
    const isShared = this.#uses.get(shape)! > 1;
    if (!shape.name && !isShared) return [place];
    const owner = shape.name ? this.#owners.get(shape.name)! : undefined;
    const format = shape.constraints?.format;
    if (!owner && format && ruleCount(shape) === 1) return [pascalCase(format)];
    if (!owner)
      return [
        ...this.#byHolder(shape),
        sharedName(shape),
        ...byTypesOfProperties(shape),
      ];
    if (ruleCount(owner) === ruleCount(shape)) return [sharedName(shape)];
    const added = listConstraints(shape.constraints)
      .filter(([rule, bound]) => owner.constraints?.[rule] !== bound)
      .map(([rule, bound]) =>
        typeof bound === "number" ? `${rule} ${bound}` : rule,
      );
    return isShared ? [sharedName(shape) + pascalCase(added.join())] : [place];
  }
}

const ruleCount = ({ constraints }: Shape): number =>
  constraints ? Object.keys(constraints).length : 0;

/** `{ id: OrderId }` is `WithOrderId`, where `WithId` is another's. */
function byTypesOfProperties(shape: Shape): string[] {
  if (shape.kind !== "object") return [];
  const words = shape.properties
    .slice(0, 3)
    .map((property) => pascalCase(property.shape.name ?? property.name));
  return [`With${words.join("")}`];
}

/** `RefundOrderKeys` gives `REFUND_ORDER_KEYS`. */
export const constantName = (name: string): string =>
  snakeCase(name).toUpperCase();
