// Runs TypeBox's schemas, which are no Standard Schemas.
import type { SchemaResult, Validating } from "./schema-libraries.js";

export const TYPEBOX_KIND: unique symbol =
  /* @__PURE__ */ Symbol.for("TypeBox.Kind");

interface TypeBoxNode extends Record<PropertyKey, unknown> {
  type?: unknown;
  format?: unknown;
}

interface TypeBoxError {
  message: string;
  /** A JSON Pointer, under its names before and since TypeBox 1. */
  path?: string;
  instancePath?: string;
}

interface FormatRegistry {
  Has(name: string): boolean;
  Set(name: string, test: (text: string) => boolean): void;
}

/** `Value` is TypeBox's own. Only `StaticDecode` asks for the codecs to run. */
export function typeBoxSchema(
  Value: unknown,
  original: unknown,
  decodes: boolean,
  registry?: FormatRegistry,
  formats: [name: string, test: (text: string) => boolean][] = [],
): Validating {
  // Before version 1, a format that nobody has registered refuses every string.
  for (const [name, test] of formats)
    if (!registry?.Has(name)) registry?.Set(name, test);
  const schema = checkableTypeBox(original);
  const run = Value as Record<
    "Check" | "Decode" | "Default" | "Errors",
    (schema: unknown, value: unknown) => unknown
  >;
  const validate = (input: unknown): SchemaResult => {
    const value = run.Default(schema, input);
    if (run.Check(schema, value))
      return { value: decodes ? run.Decode(schema, value) : value };
    const errors = run.Errors(schema, value) as Iterable<TypeBoxError>;
    const issues = Array.from(errors, ({ message, path, instancePath }) => {
      const steps = (instancePath ?? path ?? "").split("/").slice(1);
      return { message, path: steps.map(pointerKey) };
    });
    return { issues };
  };
  return { "~standard": { validate } };
}

function pointerKey(step: string): string | number {
  if (/^\d+$/.test(step)) return Number(step);
  return step.replace(/~1/g, "/").replace(/~0/g, "~");
}

/**
 * Before version 1, schemas are often written for Ajv, with keywords that
 * TypeBox's own check ignores or throws on. This copy says the same in its terms.
 */
export function checkableTypeBox(schema: unknown): unknown {
  return TYPEBOX_KIND in (schema as object) ? copyTypeBox(schema) : schema;
}

function copyTypeBox(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copyTypeBox);
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const node: TypeBoxNode = { ...(value as object) };
  for (const key of Object.keys(node)) node[key] = copyTypeBox(node[key]);
  return TYPEBOX_KIND in node ? restateKeywords(node) : node;
}

function restateKeywords(node: TypeBoxNode): TypeBoxNode {
  const { enum: values, nullable, ...rest } = node;
  const of = (kind: string, keywords?: object) => ({
    ...keywords,
    [TYPEBOX_KIND]: kind,
  });
  const union = (...anyOf: object[]) => of("Union", { ...rest, anyOf });
  if (nullable)
    return union(restateKeywords({ ...node, nullable: false }), of("Null"));
  if (Array.isArray(values))
    return union(...values.map((value) => of("Literal", { const: value })));
  // OpenAPI's hints, which every string meets.
  if (rest.format === "password" || rest.format === "binary")
    delete rest.format;
  if (rest[TYPEBOX_KIND] !== "Unsafe") return rest;
  const type = String(rest.type);
  if (/^(string|number|integer|boolean)$/.test(type)) {
    const scalar = of(type[0]!.toUpperCase() + type.slice(1), rest);
    // Its static type is often `Date`, which the decoder has made by now.
    return rest.format === "date-time" ? union(scalar, of("Date")) : scalar;
  }
  const hasRules = Object.entries(rest).some(
    ([key]) => !/^(type|title|description|default|examples|\$id)$/.test(key),
  );
  return hasRules ? rest : of("Any", rest);
}
