import {
  childrenOf,
  reachable,
  type RefShape,
  type Shape,
} from "../../model/shape.js";

/** Numbers shapes so that equal ones get equal numbers, even from different tools. */
export class StructureIds {
  readonly #numbers = new Map<string, number>();

  /** For the shapes under one root, whose recursive types have distinct names. */
  under(root: Shape): (shape: Shape) => number {
    // A recursive type is known by its name and by all the recursive types around it.
    const byName = this.#numbering(0);
    const refs = [...reachable(root)].filter(
      (shape): shape is RefShape => shape.kind === "ref",
    );
    const family = new Set(
      refs.map(({ name, target }) => `${name} ${byName(target)}`),
    );
    return this.#numbering(this.#numberOf(JSON.stringify([...family].sort())));
  }

  #numbering(family: number): (shape: Shape) => number {
    const known = new Map<Shape, number>();
    const numberOf = (shape: Shape): number => {
      if (known.has(shape)) return known.get(shape)!;
      const children = new Set<unknown>(childrenOf(shape));
      const key =
        shape.kind === "ref"
          ? JSON.stringify([family, shape.name])
          : JSON.stringify(shape, (_, value) =>
              children.has(value) ? numberOf(value) : value,
            );
      known.set(shape, this.#numberOf(key));
      return known.get(shape)!;
    };
    return numberOf;
  }

  #numberOf(key: string): number {
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.#numbers.size + 1);
    return this.#numbers.get(key)!;
  }
}
