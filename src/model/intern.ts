import type { Property, Shape } from "./shape.js";

/** Text after its length, so that it cannot run into what follows. */
const sized = (text: string | undefined): string =>
  text === undefined ? "-" : `${text.length}:${text}`;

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
    const { kind, name, description, constraints, nominal, conceals } = shape;
    const { statedConstraints, validators, takesAnyJson } = shape;
    const rules =
      constraints || statedConstraints || validators || takesAnyJson
        ? JSON.stringify([
            constraints,
            statedConstraints,
            validators,
            takesAnyJson,
          ])
        : "";
    return `${kind}${nominal ? "!" : " "}${sized(name)}${sized(description)}${rules}${conceals ? JSON.stringify(conceals) : ""} ${this.#contentOf(shape)}`;
  }

  #contentOf(shape: Shape): string {
    switch (shape.kind) {
      case "any":
        return `${shape.opaque} ${shape.rejection}`;
      case "enum":
        return shape.members
          .map(
            ({ value, name, description }) =>
              `${typeof value === "string" ? sized(value) : value}${sized(name)}${sized(description)}`,
          )
          .join();
      case "builtin":
        return shape.type;
      case "array":
        return `${this.#id(shape.items)} ${shape.set}`;
      case "record":
        return `${this.#id(shape.keys)} ${this.#id(shape.values)} ${shape.map}`;
      case "union":
        return shape.members.map((member) => this.#id(member)).join();
      case "tuple": {
        const elements = shape.elements.map(
          (part) => `${this.#id(part.shape)} ${part.optional} ${part.label}`,
        );
        return `${elements.join()} ${shape.rest && this.#id(shape.rest)}`;
      }
      case "object": {
        const properties = shape.properties.map((part) =>
          this.#propertyKey(part),
        );
        return `${properties.join()} ${shape.rest && this.#id(shape.rest)} ${JSON.stringify(shape.hidden)} ${JSON.stringify(shape.requireAny)}`;
      }
      case "ref":
        return `${this.#id(shape)}`;
      default:
        return "";
    }
  }

  #propertyKey(property: Property): string {
    const { name, shape, optional, takesUndefined, description } = property;
    const mark = takesUndefined ? "!" : optional ? "?" : "";
    return `${sized(name)}${mark}${this.#id(shape)} ${sized(description)}${JSON.stringify(property.default) ?? ""}`;
  }

  #id(shape: Shape): number {
    let id = this.#ids.get(shape);
    if (id === undefined) this.#ids.set(shape, (id = this.#ids.size));
    return id;
  }
}
