import { parseEventually } from "./arguments.js";
import type { Issue, Parsed } from "../dispatch/calls.js";
import type { NameOf, Parsers, Toolset } from "../dispatch/table.js";
import { keysOfPath } from "./wording.js";

type JsonSchema = Record<string, unknown>;
type Converter = (options: { readonly target: string }) => JsonSchema;

interface StandardIssue {
  readonly message: string;
  readonly path?: readonly (string | number)[];
}

/** Standard Schema and Standard JSON Schema: https://standardschema.dev */
export interface ToolSchema<Arguments> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: unknown; readonly output: Arguments };
    /** Await it if a schema of the arguments is asynchronous. */
    readonly validate: (
      value: unknown,
    ) =>
      | { readonly value: Arguments; readonly issues?: undefined }
      | { readonly issues: readonly StandardIssue[] };
    readonly jsonSchema: {
      readonly input: Converter;
      readonly output: Converter;
    };
  };
}

export interface SchemaWithStrictForm<Value> extends ToolSchema<Value> {
  /** The same in OpenAI's strict form, for frameworks that force strict mode. */
  readonly strict: ToolSchema<Value>;
}

export type Schemas<T extends Toolset> = {
  readonly [Name in NameOf<T>]: SchemaWithStrictForm<T["arguments"][Name]>;
};

/** In place of a strict schema stands the reason why there is none. */
export type SchemaRow = [
  name: string,
  natural: object,
  strict: object | string,
  description?: string,
];

export function bindSchemas<Bound>(
  parsers: Parsers,
  rows: readonly SchemaRow[],
): Bound {
  const schemas = rows.map(([name, natural, strict]) => {
    const check = (value: unknown) =>
      parseEventually(parsers.get(name)!, value, undefined, "soon");
    const strictForm =
      typeof strict === "string"
        ? `${name} has no strict form: ${strict}.`
        : strict;
    return [
      name,
      { ...toolSchema(natural, check), strict: toolSchema(strictForm, check) },
    ];
  });
  return Object.fromEntries(schemas) as Bound;
}

/** Given text in place of a JSON Schema, it throws that when asked for one. */
export function toolSchema(
  schema: object | string,
  check: (value: unknown) => Parsed<unknown> | Promise<Parsed<unknown>>,
): ToolSchema<unknown> {
  const convert: Converter = ({ target }) => {
    if (typeof schema === "string") throw new Error(schema);
    // A copy, because frameworks edit what they are given.
    const copy = JSON.parse(JSON.stringify(schema)) as JsonSchema;
    if (target === "draft-07") rewriteTuples(copy);
    else if (target !== "draft-2020-12") {
      throw new Error(`Expected draft-2020-12 or draft-07, got ${target}.`);
    }
    return copy;
  };
  return {
    "~standard": {
      version: 1,
      vendor: "toolwright",
      validate(value) {
        const parsed = check(value);
        // Standard Schema allows a promise, which only an asynchronous schema gives.
        return "then" in parsed
          ? (parsed.then(verdictOf) as never)
          : verdictOf(parsed);
      },
      jsonSchema: { input: convert, output: convert },
    },
  };
}

function verdictOf(parsed: Parsed<unknown>) {
  if (parsed.ok === true) return { value: parsed.value };
  const { issues, message } = parsed.error;
  return { issues: issues?.length ? issues.map(split) : [{ message }] };
}

function split({ path, message }: Issue): StandardIssue {
  return { message, path: keysOfPath(path) };
}

/** Tuples are all that draft 7 would misread in a generated schema. */
function rewriteTuples(schema: JsonSchema): void {
  const { items, prefixItems, additionalProperties } = schema;
  const groups = ["properties", "patternProperties", "$defs", "anyOf", "allOf"]
    .map((keyword) => schema[keyword])
    .concat([prefixItems, [items, additionalProperties]]);
  for (const child of groups.flatMap((group) => Object.values(group ?? {}))) {
    if (child && typeof child === "object") rewriteTuples(child as JsonSchema);
  }
  if (!prefixItems) return;
  if (items !== undefined) schema["additionalItems"] = items;
  schema["items"] = prefixItems;
  delete schema["prefixItems"];
}
