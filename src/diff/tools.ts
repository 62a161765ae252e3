import { printSets } from "../model/require-any.js";
import type { ObjectShape, Shape } from "../model/shape.js";
import { TOOL_FLAGS, type ToolFlag, type ToolSpec } from "../model/tool.js";
import { describeChange, wording, type Change } from "./change.js";
import { diffShapes } from "./shapes.js";

type ToolChange = Omit<Change, "tool">;

/** The way in which each flag breaks a caller, and why. */
const FLAG_BREAKS: Record<
  ToolFlag,
  { when: "added" | "removed"; since: string } | undefined
> = {
  readonly: {
    when: "removed",
    since: "callers may count on it changing nothing",
  },
  idempotent: { when: "removed", since: "callers may retry it" },
  destructive: {
    when: "added",
    since: "callers may count on it destroying nothing",
  },
  approval: {
    when: "added",
    since: "a call is now denied unless it is approved",
  },
  defer: undefined,
  external: { when: "added", since: "the caller must now supply the result" },
};

/** A tool whose result is not described has promised nothing. */
const UNDESCRIBED: Shape = { kind: "any" };

/** Every change from one catalog to the next, each judged for those who rely on the first. */
export function diffTools(
  before: readonly ToolSpec[],
  after: readonly ToolSpec[],
): Change[] {
  const old = new Map(before.map((tool) => [tool.name, tool]));
  const current = new Map(after.map((tool) => [tool.name, tool]));
  return [...new Set([...old.keys(), ...current.keys()])].flatMap(
    (tool): Change[] => {
      const [was, is] = [old.get(tool), current.get(tool)];
      if (!was) return [{ tool, message: "tool added", breaking: false }];
      if (!is) return [{ tool, message: "tool removed", breaking: true }];
      return [
        ...diffTags(was, is),
        ...diffShapes(was.arguments, is.arguments, "arguments"),
        ...diffRequireAny(was.arguments, is.arguments),
        ...diffResults(was.result, is.result),
      ].map((change) => ({ tool, ...change }));
    },
  );
}

function diffRequireAny(was: ObjectShape, is: ObjectShape): ToolChange[] {
  const [before, after] = [was.requireAny, is.requireAny].map(
    (sets) => sets && printSets(sets.map((set) => set.toSorted()).sort()),
  );
  const message = describeChange("@requireAny", before, after);
  if (!message) return [];
  const required = was.properties
    .filter(({ optional }) => !optional)
    .map(({ name }) => name);
  const stillDoes = (given: string[]): boolean =>
    (is.requireAny ?? [[]]).some((set) =>
      set.every((name) => given.includes(name) || required.includes(name)),
    );
  return [{ message, breaking: !(was.requireAny ?? [[]]).every(stillDoes) }];
}

function diffResults(was = UNDESCRIBED, is = UNDESCRIBED): ToolChange[] {
  if ((was.kind === "any") === (is.kind === "any"))
    return diffShapes(was, is, "result");
  const breaking = is.kind === "any";
  return [
    {
      path: "result",
      message: breaking ? "no longer described" : "now described",
      breaking,
    },
  ];
}

function diffTags(was: ToolSpec, is: ToolSpec): ToolChange[] {
  const examplesOf = ({ examples }: ToolSpec) =>
    examples.map(({ value }) => JSON.stringify(value)).join() || undefined;
  const changes: ToolChange[] = [
    ...wording("description", was.description, is.description),
    ...wording("@returns", was.resultDescription, is.resultDescription),
    ...wording("@deprecated", was.deprecated, is.deprecated),
    ...wording("@label", was.label, is.label),
    ...wording("@example", examplesOf(was), examplesOf(is)),
  ].map(({ message }) => ({ message, breaking: false }));

  for (const flag of TOOL_FLAGS) {
    if (was[flag] === is[flag]) continue;
    const verb = is[flag] ? "added" : "removed";
    const rule = FLAG_BREAKS[flag];
    // What changes nothing is as safe to retry as it was before.
    const breaking =
      rule?.when === verb && !(flag === "idempotent" && is.readonly);
    changes.push({
      message: `@${flag} ${verb}${breaking ? `: ${rule.since}` : ""}`,
      breaking,
    });
  }
  for (const group of new Set([...was.groups, ...is.groups])) {
    if (!is.groups.includes(group))
      changes.push({
        message: `@group ${group} removed: "only" with that group no longer offers the tool`,
        breaking: true,
      });
    else if (!was.groups.includes(group))
      changes.push({ message: `@group ${group} added`, breaking: false });
  }
  const timeout = describeChange("@timeout", was.timeout, is.timeout);
  if (timeout)
    changes.push({
      message: timeout,
      breaking: (is.timeout ?? Infinity) < (was.timeout ?? Infinity),
    });
  return changes;
}
