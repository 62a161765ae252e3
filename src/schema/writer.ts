import { combineConstraints, CONSTRAINTS } from "../model/constraints.js";
import {
  aliasesOf,
  isPatch,
  patchReading,
  PORTABLE_KEY,
  tupleKeys,
  uniformItem,
} from "../model/forms.js";
import type { JsonObject } from "../model/json.js";
import { UniqueNames } from "../model/names.js";
import {
  childrenOf,
  type ObjectShape,
  type Property,
  type RecordShape,
  type RefShape,
  type Shape,
  type TupleShape,
} from "../model/shape.js";
import { sharedName } from "../model/shared-names.js";
import { isAmbiguous } from "./ambiguity.js";
import {
  anyOf,
  closedObject,
  describe,
  nullable,
  takingSiblings,
} from "./combine.js";
import { placeConstraints } from "./constraints.js";
import type { Dialect } from "./dialect.js";
import { enumSchema, WIRE_FORMS } from "./literals.js";
import { closesRequiredLoop, loopsWithoutProperty } from "./recursion.js";
import { usageOf, type Usage } from "./usage.js";
import { emptyResult, include, type WrittenSchema } from "./written-schema.js";

/** The characters that `{"$ref":"#/$defs/"}` and a definition's key add to a name. */
const REF_COST = 19;
const DEFINITION_COST = 16;

/** Walks one root shape, gathering its schema, definitions and changes. */
export class SchemaWriter {
  result = emptyResult();
  readonly #dialect: Dialect;
  readonly #usage: Usage;
  readonly #parts: WeakMap<Shape, WrittenSchema>;
  readonly #written = new Map<Shape, JsonObject>();
  readonly #definitions = new Map<string, JsonObject>();
  #path: string[] = [];
  #names: UniqueNames | undefined;

  /** `parts` keeps the dialect's schemas that refer to no definition, for other roots. */
  constructor(
    root: Shape,
    dialect: Dialect,
    parts: WeakMap<Shape, WrittenSchema>,
  ) {
    this.#dialect = dialect;
    this.#usage = usageOf(root);
    this.#parts = parts;
    const schema = this.#inline(root);
    const $defs =
      this.#definitions.size > 0 && Object.fromEntries(this.#definitions);
    this.result.schema = $defs ? { ...schema, $defs } : schema;
  }

  /** A shape's schema, or a reference to it where that is shorter. */
  #write(shape: Shape): JsonObject {
    if (!this.#usage.mayDefine) return this.#part(shape);
    const known = this.#written.get(shape);
    if (known) return known;
    if (shape.kind === "ref") return this.#recursive(shape);
    let schema = this.#inline(shape);
    const uses = this.#usage.counts.get(shape) ?? 1;
    if (
      uses > 1 &&
      (schema.description || schema.enum || childrenOf(shape).length > 0)
    ) {
      const name = sharedName(shape);
      const saving =
        (uses - 1) * JSON.stringify(schema).length -
        uses * (REF_COST + name.length);
      if (saving > DEFINITION_COST + name.length)
        schema = this.#define(name, () => schema, shape);
    }
    this.#written.set(shape, schema);
    return schema;
  }

  #part(shape: Shape): JsonObject {
    const { result } = this;
    const path = this.#path;
    let part = this.#parts.get(shape);
    if (!part) {
      this.result = part = emptyResult();
      this.#path = [];
      part.schema = this.#inline(shape);
      this.#parts.set(shape, part);
      this.result = result;
      this.#path = path;
    }
    include(result, part, path);
    return part.schema;
  }

  #define(wanted: string, write: () => JsonObject, shape: Shape): JsonObject {
    const name = (this.#names ??= new UniqueNames()).take(
      wanted.replaceAll("$", "_"),
    );
    const reference = { $ref: `#/$defs/${name}` };
    this.#written.set(shape, reference);
    this.#definitions.set(name, {}).set(name, write());
    return reference;
  }

  #recursive(ref: RefShape): JsonObject {
    const { recursion } = this.#dialect;
    if (recursion === "nowhere") this.#refuse("is recursive");
    if (recursion === "anywhere" || !loopsWithoutProperty(ref))
      return this.#define(sharedName(ref), () => this.#inline(ref.target), ref);
    this.#note("is recursive, and is shown one level deep");
    this.#written.set(ref, {});
    const schema = this.#inline(ref.target);
    this.#written.set(ref, schema);
    return schema;
  }

  #inline(shape: Shape): JsonObject {
    const schema = this.#body(shape);
    const constraints = combineConstraints(
      shape.statedConstraints,
      shape.constraints,
    );
    if (!constraints && !shape.description) return schema;
    const { keywords, moved, isPortable } = placeConstraints(
      constraints,
      this.#dialect,
    );
    this.result.isPortable &&= isPortable;
    const rules = moved.map(([name, bound]) => {
      this.#note(`has its ${name} moved into the description`);
      return CONSTRAINTS[name].wording(String(bound));
    });
    return describe(
      { ...schema, ...keywords },
      this.#dialect,
      shape.description,
      rules.length > 0 ? `Must be ${rules.join(", and ")}.` : undefined,
    );
  }

  #body(shape: Shape): JsonObject {
    switch (shape.kind) {
      case "any":
        if (this.#dialect.closed) this.#refuse("takes any JSON");
        return {};
      case "enum":
        return enumSchema(shape, this.#dialect);
      case "builtin":
        return this.#inline(WIRE_FORMS[shape.type]);
      case "array":
        return { type: "array", items: this.#under("[]", shape.items) };
      case "tuple":
        return this.#tuple(shape);
      case "object":
        return this.#object(shape);
      case "record":
        return this.#record(shape);
      case "union":
        if (this.#dialect.closed && isAmbiguous(shape))
          this.#refuse(
            "is a union whose members' strict forms could be confused",
          );
        return anyOf(
          shape.members.map((member) => this.#write(member)),
          this.#dialect,
        );
      case "ref":
        return this.#inline(shape.target);
      default:
        return { type: shape.kind };
    }
  }

  #object(shape: ObjectShape): JsonObject {
    const { closed, requiresAll, keys, neverRequires } = this.#dialect;
    const properties: [string, JsonObject][] = [];
    const required: string[] = [];
    let aliases: ReadonlyMap<string, string> | undefined;
    for (const property of shape.properties) {
      this.#path.push(property.name);
      let key = property.name;
      let remark = "";
      this.result.isPortable &&= PORTABLE_KEY.test(key);
      if (keys && !keys.test(key)) {
        key = (aliases ??= aliasesOf(shape)).get(key)!;
        this.#note(`is renamed to ${key}`);
        // A name in another script leaves nothing of itself in its alias.
        if (/(?!\p{Script=Latin})\p{L}/u.test(property.name))
          remark = `Stands for ${JSON.stringify(property.name)}. `;
      }
      const mustLoosen =
        this.#usage.isRecursive &&
        this.#dialect.recursion === "through optional properties" &&
        !property.optional &&
        closesRequiredLoop(shape, property.shape);
      if (mustLoosen) {
        this.#note("is recursive, and is shown as optional");
        remark += "Required.";
      } else if (requiresAll || !(property.optional || neverRequires?.has(key)))
        required.push(key);
      properties.push([key, this.#property(property, remark.trimEnd())]);
      this.#path.pop();
    }
    const schema: JsonObject = {
      type: "object",
      properties: Object.fromEntries(properties),
    };
    if (required.length > 0 || requiresAll) schema.required = required;
    if (closed && shape.rest)
      this.#refuse("takes further keys beside its named ones");
    if (closed) schema.additionalProperties = false;
    else if (shape.rest)
      schema.additionalProperties = this.#under("[]", shape.rest);
    return schema;
  }

  #property(property: Property, remark: string): JsonObject {
    const dialect = this.#dialect;
    let schema = this.#write(property.shape);
    if (dialect.requiresAll && isPatch(property)) {
      if (patchReading(property.shape) === "ambiguous")
        this.#refuse(
          'may be left out or null, and could itself be {"value": …}',
        );
      this.#note('is written as {"omit": true} or {"value": …}');
      schema = {
        anyOf: [
          closedObject({ omit: { type: "boolean", const: true } }),
          closedObject({ value: schema }),
        ],
      };
    } else if (dialect.requiresAll && property.optional) {
      this.#note("is required, with null for absent");
      schema = nullable(schema, dialect);
    }
    if (property.default === undefined)
      return describe(schema, dialect, property.description, remark);
    if (dialect.lacks.includes("default"))
      return describe(
        schema,
        dialect,
        property.description,
        remark,
        `Default: ${JSON.stringify(property.default)}`,
      );
    return {
      ...takingSiblings(
        describe(schema, dialect, property.description, remark),
        dialect,
      ),
      default: property.default,
    };
  }

  #record(shape: RecordShape): JsonObject {
    const dialect = this.#dialect;
    const value = this.#under("[]", shape.values);
    const key = this.#inline(shape.keys);
    if (dialect.closed) {
      this.#note('is written as a list of {"key": …, "value": …}');
      return { type: "array", items: closedObject({ key, value }) };
    }
    const schema: JsonObject = { type: "object" };
    if (Object.keys(value).length > 0) schema.additionalProperties = value;
    const { type: _, ...rules } = key;
    if (Object.keys(rules).length === 0) return schema;
    if (!dialect.lacks.includes("propertyNames"))
      return { ...schema, propertyNames: rules };
    const { description, ...others } = rules;
    const words = [
      description,
      Object.keys(others).length > 0 && JSON.stringify(others),
    ];
    return {
      ...schema,
      description: `Keys: ${words.filter(Boolean).join(" ")}`,
    };
  }

  #tuple(shape: TupleShape): JsonObject {
    const dialect = this.#dialect;
    const { elements, rest } = shape;
    const item = uniformItem(shape);
    this.result.isPortable &&= !!item;
    if (dialect.closed && !item) {
      const keys = tupleKeys(shape);
      if (!keys) this.#refuse("is a tuple that no object can stand for");
      this.#note("is written as an object");
      const properties = elements.map((element, i) => ({
        ...element,
        name: keys?.[i] ?? String(i),
      }));
      return this.#object({ kind: "object", properties });
    }
    const least = elements.filter(({ optional }) => !optional).length;
    const constraints = {
      ...(least > 0 && { minItems: least }),
      ...(!rest && { maxItems: elements.length }),
    };
    const isLabelled =
      elements.length > 0 && elements.every(({ label }) => label);
    const description = isLabelled
      ? `[${elements.map(({ label }) => label).join(", ")}]`
      : undefined;
    const { items, ...schema } = this.#inline({
      kind: "array",
      items: item ?? rest ?? { kind: "any" },
      constraints,
      description,
    });
    if (item) return { ...schema, items: items! };
    if (elements.length > 0)
      schema.prefixItems = elements.map((element) =>
        this.#under("[]", element.shape),
      );
    const hasItems = rest ? !dialect.omitsTupleRest : dialect.needsItems;
    return hasItems ? { ...schema, items: items! } : schema;
  }

  #under(step: string, shape: Shape): JsonObject {
    this.#path.push(step);
    const schema = this.#write(shape);
    this.#path.pop();
    return schema;
  }

  #note(words: string): void {
    this.result.changes.push({ path: this.#path.slice(), words });
  }

  #refuse(words: string): void {
    this.result.obstacle ??= { path: this.#path.slice(), words };
  }
}
