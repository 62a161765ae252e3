import { nearest } from "./nearest.js";

export type Key = string | number;
export type Literal = string | number | boolean;

export function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A value in a few words, however large it is. */
export function show(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(shorten(value, 40));
  if (typeof value === "symbol") return shorten(value.description ?? "", 40);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return Object(value) === value ? "an object" : String(value);
}

/** Says what was allowed, with the likely intent first. */
export function choices(sent: unknown, allowed: readonly Literal[]): string {
  const listed = allowed.slice(0, 16).map(show).join(", ");
  const more = allowed.length > 16 ? ` and ${allowed.length - 16} more` : "";
  const meant = typeof sent === "string" && nearest(sent, allowed.map(String));
  const hint = meant ? `Did you mean ${show(meant)}? ` : "";
  return `${hint}Allowed: ${listed || "none"}${more}`;
}

export function joinPath(path: string, key: Key): string {
  if (typeof key === "number") return `${path}[${key}]`;
  if (!/^[\w$-]{1,64}$/.test(key)) return `${path}[${show(key)}]`;
  return path ? `${path}.${key}` : key;
}

/** Turns the path `lines[2]["unit price"]` into its keys. */
export function keysOfPath(path: string): Key[] {
  const steps = path.match(/\[(?:\d+|"(?:\\.|[^"\\])*")\]|[^.[\]]+/g) ?? [];
  return steps.map((step) =>
    step.startsWith("[") ? (JSON.parse(step.slice(1, -1)) as Key) : step,
  );
}
