// Runs in the evaluating thread: finds the schema of a property or of an array's items.
import { schemaPart } from "../../../../templates/runtime/decode/validators/schema-libraries.js";
import type { SchemaStep } from "../../../model/validator.js";
import { libraryOf, type Foreign, type Library } from "./converters.js";
import type { Part, PartKey } from "./protocol.js";

/** How to take one schema apart. A list of steps is absent where it has no such part. */
interface Layout {
  /** It has a refinement or a transform of its own, which no part holds. */
  hasOwnRules?: boolean;
  /** To what `optional`, `nullable` and the like wrap. */
  inner?: SchemaStep[];
  property?(name: string): SchemaStep[];
  items?: SchemaStep[];
}

const LAYOUTS: Record<Library, (schema: Foreign) => Layout> = {
  "zod 4": ({ _zod: { def } }) => ({
    hasOwnRules:
      def.type === "pipe" ||
      def.checks?.some(
        ({ _zod }: Foreign) => !/length|meta|describe/.test(_zod.def.check),
      ),
    inner: def.innerType
      ? ["_zod", "def", "innerType"]
      : def.getter && ["_zod", "innerType"],
    property: def.shape && ((name) => ["_zod", "def", "shape", name]),
    items: def.element && ["_zod", "def", "element"],
  }),
  "zod 3": ({ _def: def }) => ({
    hasOwnRules: /^Zod(Effects|Pipeline)$/.test(def.typeName),
    inner:
      def.typeName === "ZodBranded"
        ? ["_def", "type"]
        : def.innerType
          ? ["_def", "innerType"]
          : def.getter && ["schema"],
    property: def.shape && ((name) => ["shape", name]),
    items: def.typeName === "ZodArray" ? ["element"] : undefined,
  }),
  valibot: ({ pipe, wrapped, entries, item }) => ({
    hasOwnRules: pipe
      ?.slice(1)
      .some(
        ({ kind, type }: Foreign) =>
          kind !== "metadata" && !/length|brand|readonly|empty/.test(type),
      ),
    inner: wrapped && ["wrapped"],
    property: entries && ((name) => ["entries", name]),
    items: item && ["item"],
  }),
  arktype: ({ json }) => ({
    hasOwnRules: !!(json.predicate ?? json.morphs),
    property: json.domain === "object" ? (name) => [["get", name]] : undefined,
    items: json.sequence && [
      ["get", "0"],
      ["exclude", "undefined"],
    ],
  }),
  typebox: (schema) => ({
    hasOwnRules: !!(
      schema[Symbol.for("TypeBox.Transform")] ??
      schema["~codec"] ??
      schema["~refine"] ??
      schema.minProperties ??
      schema.$id
    ),
    property: schema.properties && ((name) => ["properties", name]),
    items: schema.items && ["items"],
  }),
};

export function findPart(root: Foreign, keys: PartKey[]): Part {
  const library = libraryOf(root);
  if (!library)
    return { obstacle: "its library has no standard way to do that" };
  const steps: SchemaStep[] = [];
  for (let i = 0; i < keys.length;) {
    const { hasOwnRules, inner, property, items } = LAYOUTS[library](
      schemaPart(root, steps),
    );
    if (hasOwnRules)
      return {
        obstacle:
          "it has a refinement or a transform that needs the whole value",
      };
    const key = keys[i]!;
    const next = inner ?? (key === null ? items : property?.(key));
    if (!next || !schemaPart(root, [...steps, ...next]))
      return {
        obstacle: `it is no plain ${key === null ? "array" : "object"}`,
      };
    steps.push(...next);
    if (!inner) i++;
  }
  // In ArkType a default belongs to the object, not to the property's type.
  return { steps, keepsDefault: library !== "arktype" };
}
