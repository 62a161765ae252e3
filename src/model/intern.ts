import type { Shape } from "./shape.js";

/** Makes equal shapes one object, so later passes do their work once for all. */
export class Interner {
  readonly #byKey = new Map<string, Shape>();
  readonly #ids = new Map<Shape, number>();

  intern<S extends Shape>(shape: S): S {
    const key = this.#keyOf(shape);
    const known = this.#byKey.get(key);
    if (!known) this.#byKey.set(key, shape);
    return (known ?? shape) as S;
  }

  #keyOf(shape: Shape): string {
    const { kind, name, description, constraints, nominal } = shape;
    const isBare = !(name || description || constraints || nominal);
    const notes = isBare
      ? ""
      : JSON.stringify([name, description, constraints, nominal]);
    return `${kind}${notes} ${this.#contentOf(shape)}`;
  }

  #contentOf(shape: Shape): string {
    switch (shape.kind) {
      case "any":
        return `${shape.opaque}`;
      case "enum":
        return JSON.stringify(shape.members);
      case "builtin":
        return shape.type;
      case "array":
        return `${this.#id(shape.items)} ${shape.set}`;
      case "record":
        return `${this.#id(shape.keys)} ${this.#id(shape.values)} ${shape.map}`;
      case "union":
        return shape.members.map((member) => this.#id(member)).join();
      case "tuple":
      case "object": {
        const parts =
          shape.kind === "tuple" ? shape.elements : shape.properties;
        const flat = parts.map((part) => ({
          ...part,
          shape: this.#id(part.shape),
        }));
        const hidden = shape.kind === "object" && shape.hidden;
        return JSON.stringify([
          flat,
          shape.rest && this.#id(shape.rest),
          hidden,
        ]);
      }
      case "ref":
        return `${this.#id(shape)}`;
      default:
        return "";
    }
  }

  #id(shape: Shape): number {
    if (!this.#ids.has(shape)) this.#ids.set(shape, this.#ids.size);
    return this.#ids.get(shape)!;
  }
}
