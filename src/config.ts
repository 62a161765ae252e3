import { dirname, join, resolve } from "node:path";
import type { TrackedFs } from "./support/tracked-fs.js";
import { DiagnosticError, type Diagnostic } from "./model/diagnostic.js";
import { isJsonObject } from "./model/json.js";
import type { Naming } from "./model/tool.js";
import {
  isProviderId,
  PROVIDER_IDS,
  PROVIDERS,
  type ProviderId,
} from "./providers/index.js";
import { suggest } from "./support/spelling.js";
import { parseJsonText, type JsonFile } from "./support/json-file.js";

export const CONFIG_FILE = "toolwright.config.json";

/** Settings that override the config file's. */
export interface ProjectFlags {
  /** The folder that holds the config, and that paths start from. The current one by default. */
  cwd?: string | undefined;
  /** A tsconfig, or a folder with a `tsconfig.json`. */
  project?: string | undefined;
  out?: string | undefined;
  providers?: ProviderId[] | undefined;
}

/** The config file's content. `toolwright.schema.json` says the same to editors. */
interface Settings {
  tsconfig?: string;
  include?: string[];
  exclude?: string[];
  out?: string;
  providers?: ProviderId[];
  naming?: Naming;
  context?: string[];
  strict?: Partial<Record<ProviderId, boolean>>;
}

/** With defaults filled in and absolute paths. */
export interface Config extends Required<
  Omit<Settings, "include" | "exclude">
> {
  root: string;
  include: string[] | undefined;
  exclude: string[] | undefined;
}

export const DEFAULT_OUT = "src/generated/tools";
export const DEFAULT_PROVIDERS: ProviderId[] = ["openai", "anthropic"];

export function loadConfig(flags: ProjectFlags, inputs: TrackedFs): Config {
  const root = resolve(flags.cwd ?? ".");
  const path = join(root, CONFIG_FILE);
  const text = inputs.text(path);
  const settings =
    text === undefined ? {} : readSettings(parseJsonText(path, text));
  const project = resolve(
    root,
    flags.project ?? settings.tsconfig ?? "tsconfig.json",
  );
  const providers = flags.providers ?? settings.providers ?? DEFAULT_PROVIDERS;
  for (const id of providers)
    if (!isProviderId(id))
      throw new DiagnosticError({
        message: `There is no provider "${id}".`,
        fix: suggest(id, PROVIDER_IDS),
      });
  const out = resolve(root, flags.out ?? settings.out ?? DEFAULT_OUT);
  if (dirname(out) === out)
    throw new DiagnosticError({
      message: "The output folder cannot be the root of the disk.",
    });
  inputs.out = out;
  return {
    root,
    tsconfig:
      inputs.kind(project) === "directory"
        ? join(project, "tsconfig.json")
        : project,
    include: settings.include,
    exclude: settings.exclude,
    out,
    providers: [...new Set(providers)],
    naming: settings.naming ?? "as-written",
    context: settings.context ?? [],
    strict: settings.strict ?? {},
  };
}

type Path = (string | number)[];
type Complain = (path: Path, message: string, fix?: string) => void;
type Check = (value: unknown, path: Path, complain: Complain) => void;

const text: Check = (value, path, complain) => {
  if (typeof value !== "string" || !value)
    complain(path, "must be a string that is not empty");
};

const parameterName: Check = (value, path, complain) => {
  if (
    typeof value !== "string" ||
    !/^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(value)
  )
    complain(
      path,
      "must be the name of a parameter",
      'Give each name a string of its own, as in ["tenantId", "user"].',
    );
};

const flag: Check = (value, path, complain) => {
  if (typeof value !== "boolean") complain(path, "must be true or false");
};

const oneOf =
  (words: readonly string[]): Check =>
  (value, path, complain) => {
    if (!words.includes(value as string))
      complain(
        path,
        `cannot be ${JSON.stringify(value)}`,
        suggest(String(value), words),
      );
  };

const listOf =
  (item: Check, least = 0): Check =>
  (value, path, complain) => {
    if (!Array.isArray(value))
      complain(path, "must be a list", `Write ${JSON.stringify([value])}.`);
    else if (value.length < least) complain(path, "must not be empty");
    else value.forEach((each, i) => item(each, [...path, i], complain));
  };

const objectOf =
  (checks: Record<string, Check>): Check =>
  (value, path, complain) => {
    const keys = Object.keys(checks).filter((key) => key !== "$schema");
    if (!isJsonObject(value))
      return complain(
        path,
        "must be an object",
        `Its keys are: ${keys.join(", ")}.`,
      );
    for (const [key, each] of Object.entries(value))
      if (Object.hasOwn(checks, key))
        checks[key]!(each, [...path, key], complain);
      else complain([...path, key], "is not a setting", suggest(key, keys));
  };

const strictOf =
  (id: ProviderId): Check =>
  (value, path, complain) => {
    flag(value, path, complain);
    if (value === true && !PROVIDERS[id].strictness)
      complain(
        path,
        `cannot be true: ${PROVIDERS[id].title} has no strict mode for tools`,
      );
  };

const checkSettings = objectOf({
  $schema: text,
  tsconfig: text,
  include: listOf(text, 1),
  exclude: listOf(text),
  out: text,
  providers: listOf(oneOf(PROVIDER_IDS), 1),
  naming: oneOf(["as-written", "snake_case"]),
  context: listOf(parameterName),
  strict: objectOf(
    Object.fromEntries(PROVIDER_IDS.map((id) => [id, strictOf(id)])),
  ),
});

function readSettings({ value, positionOf }: JsonFile): Settings {
  const errors: Omit<Diagnostic, "severity">[] = [];
  checkSettings(value, [], (path, message, fix) => {
    const subject = path.length > 0 ? `"${path.join(".")}"` : "The config";
    errors.push({
      message: `${subject} ${message}.`,
      fix,
      at: positionOf(path),
    });
  });
  if (errors.length > 0) throw new DiagnosticError(...errors);
  return value as Settings;
}
