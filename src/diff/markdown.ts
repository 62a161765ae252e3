import type { Change } from "./change.js";

/** Markdown that reads as well in a terminal as in a pull request. */
export function formatChanges(changes: readonly Change[]): string {
  if (changes.length === 0) return "No changes to the tools.\n";
  const section = (title: string, breaking: boolean): string[] => {
    const lines = changes
      .filter((change) => change.breaking === breaking)
      .map(formatChange);
    return lines.length
      ? [`### ${title} (${lines.length})\n\n${lines.join("\n")}\n`]
      : [];
  };
  return [
    ...section("Breaking changes", true),
    ...section("Safe changes", false),
  ].join("\n");
}

function formatChange({ tool, path, message }: Change): string {
  const place = path ? `${code(tool)} ${code(path)}` : code(tool);
  // Outside code, a tag would mention a user, and a value could be read as markup.
  const text = message.replace(/"(?:[^"\\]|\\.)*"|\{[^{}]*\}|@\w+/g, code);
  return `- ${place}: ${text}`;
}

function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce(
    (most, run) => Math.max(most, run.length),
    0,
  );
  const fence = "`".repeat(longest + 1);
  const pad = longest ? " " : "";
  return `${fence}${pad}${text.replace(/[\r\n]+/g, " ")}${pad}${fence}`;
}
