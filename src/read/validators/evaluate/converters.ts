// Runs in the evaluating thread: each library's own way to JSON Schema.
import { createRequire } from "node:module";
import {
  checkableTypeBox,
  TYPEBOX_KIND,
} from "../../../../templates/runtime/decode/validators/typebox.js";
import type { Json } from "../../../model/json.js";
import { builtinPattern } from "./builtin-patterns.js";
import { COMPUTED_DEFAULT } from "./lazy-modules.js";
import { NOT_STANDARD, UNCHECKABLE, type Description } from "./protocol.js";
import { timingOfZod } from "./timing.js";

/** A schema of a library whose types are not ours to import. */
export type Foreign = any;

export type Library = "zod 3" | "zod 4" | "valibot" | "arktype" | "typebox";

const TARGET = "draft-2020-12";
/** For zod-to-json-schema and @valibot/to-json-schema, which the build puts beside this code. */
const requireBuilt = createRequire(import.meta.url);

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
    isZod: library?.startsWith("zod"),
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
      if (schema[TYPEBOX_KIND]) assertCheckable(checkableTypeBox(schema));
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
      return requireBuilt("./zod-3-converter.cjs").zodToJsonSchema(schema, {
        pipeStrategy: "input",
        postProcess: adjustZod3,
      });
    case "valibot":
      return requireBuilt("./valibot-converter.cjs").toJsonSchema(schema, {
        target: TARGET,
        typeMode: "input",
        errorMode: "ignore",
        overrideAction: adjustValibot,
      });
    case "arktype":
      return hideComputedDefaults(
        schema,
        standard({ fallback: ({ base }: Foreign) => base }),
      );
    default:
      // A converter may refuse a whole schema for one `Date`. Its type is then all that is shown.
      try {
        return standard();
      } catch {
        return undefined;
      }
  }
}

function objectsIn(root: Foreign): Foreign[] {
  const found = new Set([root]);
  for (const owner of found)
    for (const part of Object.values(owner))
      if (part && typeof part === "object") found.add(part);
  return [...found];
}

/** TypeBox would throw on every call. */
function assertCheckable(schema: Foreign): void {
  const parts = objectsIn(schema);
  for (const { [TYPEBOX_KIND]: kind, $ref } of parts) {
    if (kind === "Unsafe") throw new Error(`${UNCHECKABLE} Type.Unsafe`);
    if (kind === "Ref" && !parts.some(({ $id }) => $id === $ref))
      throw new Error(`${UNCHECKABLE} reference to "${$ref}"`);
  }
}

/** ArkType shows what a default's function gave, which may differ at each build. */
function hideComputedDefaults(schema: Foreign, jsonSchema: unknown): unknown {
  for (const { key, default: fallback } of schema.select("optional"))
    if (typeof fallback === "function")
      for (const { properties } of objectsIn(jsonSchema))
        delete properties?.[key]?.default;
  return jsonSchema;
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
  for (const { kind, regex } of def.checks ?? []) {
    if (regex) dropIfFlagged(jsonSchema, regex);
    // JSON Schema's format needs an offset, which zod refuses.
    if (kind === "time") {
      delete jsonSchema.format;
      jsonSchema.pattern ??= "^\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?$";
    }
  }
  return jsonSchema;
}

function adjustValibot({ valibotAction, jsonSchema }: Foreign): Foreign {
  if (valibotAction.type === "regex")
    dropIfFlagged(jsonSchema, valibotAction.requirement);
  // JSON Schema's formats of these names need an offset, which Valibot refuses.
  if (/^iso_(date_)?time(_second)?$/.test(valibotAction.type)) {
    delete jsonSchema.format;
    jsonSchema.pattern = valibotAction.requirement.source;
  }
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
