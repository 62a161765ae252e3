import type { AnswerSpec } from "../model/answer.js";
import type { Diagnostic } from "../model/diagnostic.js";
import { TOOL_NAME, type ToolSpec } from "../model/tool.js";

/** What every provider demands of a catalog's names, and a model of its words. */
export function checkTools(specs: ToolSpec[]): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const byName = new Map<string, ToolSpec>();
  for (const spec of specs) {
    const { name, source: at } = spec;
    const first = byName.get(name);
    if (first)
      diagnostics.push({
        severity: "error",
        message: `Two tools are named ${name}.`,
        fix: `Give one another name, as in "@tool ${name}_2".`,
        at,
        related: { message: "The other one is here.", at: first.source },
      });
    else byName.set(name, spec);
    if (!TOOL_NAME.test(name))
      diagnostics.push({
        severity: "error",
        message: `Providers refuse the name "${name}". A name has up to 64 letters, digits, _ and -, and starts with a letter or _.`,
        fix: `Write "@tool ${name
          .replace(/[^\w-]+/g, "_")
          .replace(/^[\d-]/, "_$&")
          .slice(0, 64)}".`,
        at,
      });
    if (!spec.description)
      diagnostics.push({
        severity: "warning",
        message: `${name} has no description, and models choose tools by theirs.`,
        fix: "Say what it does, above the @tool tag.",
        at,
      });
  }
  for (const { name, groups, source: at } of specs)
    for (const group of groups)
      if (group !== name && byName.has(group))
        diagnostics.push({
          severity: "error",
          message: `The group ${group} has the name of a tool, so \`only\` could mean either.`,
          fix: "Rename the group.",
          at,
        });
  return diagnostics;
}

/** An answer's name goes to providers too, and `schemas` lists it beside the tools'. */
export function checkAnswers(
  answers: AnswerSpec[],
  tools: ToolSpec[],
): Diagnostic[] {
  const marked = [...tools, ...answers];
  return answers.flatMap((answer): Diagnostic[] => {
    const { name, source: at } = answer;
    const fix =
      'Give the answer another name after its tag, as in "@answer Summary".';
    const first = marked.find((other) => other.name === name)!;
    if (first !== answer) {
      const related = { message: "The other one is here.", at: first.source };
      const message = `A tool or another answer is named ${name} too.`;
      return [{ severity: "error", message, fix, at, related }];
    }
    const message = `Providers refuse the name "${name}". A name has up to 64 letters, digits, _ and -.`;
    return TOOL_NAME.test(name)
      ? []
      : [{ severity: "error", message, fix, at }];
  });
}
