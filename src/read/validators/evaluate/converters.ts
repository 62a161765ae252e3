// Runs in the evaluating thread: each library's own way to JSON Schema.
import { createRequire } from "node:module";
import type { Json } from "../../../model/json.js";
import { builtinPattern } from "./builtin-patterns.js";
import { COMPUTED_DEFAULT } from "./lazy-modules.js";
import { NOT_STANDARD, type Description } from "./protocol.js";
import { timingOfZod } from "./timing.js";

/** A schema of a library whose types are not ours to import. */
export type Foreign = any;

export type Library = "zod 3" | "zod 4" | "valibot" | "arktype" | "typebox";

const TARGET = "draft-2020-12";
const TYPEBOX_KIND = Symbol.for("TypeBox.Kind");
const requireOurs = createRequire(import.meta.url);

/** Undefined for a Standard Schema of any other library. */
export function libraryOf(schema: Foreign): Library | undefined {
  if (schema._zod) return "zod 4";
  if (schema._def?.typeName) return "zod 3";
  if (schema[TYPEBOX_KIND] || schema["~kind"]) return "typebox";
  const vendor = schema["~standard"]?.vendor;
  if (!vendor) throw new Error(NOT_STANDARD);
  return vendor === "valibot" || vendor === "arktype" ? vendor : undefined;
}

/** What JSON Schema cannot say is left out. The schema itself still enforces it. */
export function describe(schema: Foreign, from: string): Description {
  const library = libraryOf(schema);
  const converted = convert(schema, library, from);
  const typeBox = schema[TYPEBOX_KIND] ? "@sinclair/typebox" : "typebox";
  return {
    jsonSchema: converted ? toJson(converted) : undefined,
    timing: library === "zod 4" ? timingOfZod(schema) : undefined,
    typeBox: library === "typebox" ? typeBox : undefined,
  };
}

function convert(
  schema: Foreign,
  library: Library | undefined,
  from: string,
): unknown {
  const standard = (libraryOptions?: object): unknown =>
    schema["~standard"].jsonSchema?.input({ target: TARGET, libraryOptions });
  switch (library) {
    case "typebox":
      return schema;
    case "zod 4": {
      const options = { unrepresentable: "any", override: adjustZod };
      return (
        standard(options) ??
        createRequire(from)("zod/v4/core").toJSONSchema(schema, {
          ...options,
          io: "input",
        })
      );
    }
    case "zod 3":
      return requireOurs("zod-to-json-schema").zodToJsonSchema(schema, {
        pipeStrategy: "input",
        postProcess: adjustZod3,
      });
    case "valibot":
      return requireOurs("@valibot/to-json-schema").toJsonSchema(schema, {
        target: TARGET,
        typeMode: "input",
        errorMode: "ignore",
        overrideAction: adjustValibot,
      });
    case "arktype":
      return standard({ fallback: ({ base }: Foreign) => base });
    default:
      // A converter may refuse a whole schema for one `Date`. Its type is then all that is shown.
      try {
        return standard();
      } catch {
        return undefined;
      }
  }
}

function toJson(schema: unknown): Json {
  const text = JSON.stringify(schema, (key, value) =>
    value === COMPUTED_DEFAULT || key === "$schema" || typeof value === "bigint"
      ? undefined
      : value,
  );
  return JSON.parse(text) as Json;
}

/** Formats whose pattern is long, and tells a model nothing more. */
const PLAIN_FORMATS = /^(email|uuid|date|date-time|duration|ipv4|ipv6)$/;
/** Names that zod gives to what is only a pattern. */
const PATTERN_FORMATS =
  /^(starts_with|ends_with|includes|lowercase|uppercase)$/;

function adjustZod({ zodSchema, jsonSchema }: Foreign): void {
  const { def } = zodSchema._zod;
  if (def.type === "date" || def.type === "bigint")
    Object.assign(jsonSchema, wireForm(def.type, def.coerce));
  if (def.type !== "string") return;
  const checks: Foreign[] = [
    def,
    ...(def.checks ?? []).map(({ _zod }: Foreign) => _zod.def),
  ];
  for (const { format, pattern, offset, local } of checks) {
    if (format === "regex") dropIfFlagged(jsonSchema, pattern);
    else if (
      pattern &&
      PLAIN_FORMATS.test(jsonSchema.format) &&
      !/_/.test(format)
    ) {
      dropPattern(jsonSchema, pattern);
      if (format === "datetime" && !offset && !local)
        jsonSchema.pattern ??= "Z$";
    }
  }
  if (PATTERN_FORMATS.test(jsonSchema.format)) delete jsonSchema.format;
}

function adjustZod3(jsonSchema: Foreign, def: Foreign): Foreign {
  if (!jsonSchema || jsonSchema.$ref) return jsonSchema;
  if (def.typeName === "ZodDate") return wireForm("date", def.coerce);
  if (def.typeName === "ZodBigInt") return wireForm("bigint", def.coerce);
  for (const { regex } of def.checks ?? [])
    if (regex) dropIfFlagged(jsonSchema, regex);
  return jsonSchema;
}

function adjustValibot({ valibotAction, jsonSchema }: Foreign): Foreign {
  if (valibotAction.type === "regex")
    dropIfFlagged(jsonSchema, valibotAction.requirement);
  return jsonSchema;
}

function wireForm(type: "date" | "bigint", isCoerced: boolean): object {
  if (!isCoerced)
    return {
      type: "string",
      pattern: builtinPattern(type === "date" ? "Date" : type),
    };
  return type === "date"
    ? { type: "string", format: "date-time" }
    : { type: "string", pattern: "^-?\\d+$" };
}

/** A pattern of JSON Schema has no flags, and without them it would refuse too much. */
function dropIfFlagged(jsonSchema: Foreign, regex: RegExp): void {
  if (!/[imsv]/.test(regex.flags)) return;
  dropPattern(jsonSchema, regex);
  jsonSchema.description =
    `${jsonSchema.description ?? ""} Must match ${regex}.`.trim();
}

function dropPattern(jsonSchema: Foreign, { source }: RegExp): void {
  for (const holder of [jsonSchema, ...(jsonSchema.allOf ?? [])])
    if (holder.pattern === source) delete holder.pattern;
}
