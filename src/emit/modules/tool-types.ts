import type { Answer } from "../../model/answer.js";
import { choiceKeysOf } from "../../model/choices.js";
import { resolve } from "../../model/shape.js";
import type { Tool } from "../../model/tool.js";
import {
  access,
  block,
  literal,
  quote,
  typeKey,
  type Statement,
} from "../print/code.js";
import type { RuntimeImports } from "./runtime-imports.js";

/** The types in `tools.ts`, each taken from the functions themselves. */
export function toolTypes(
  tools: Tool[],
  answers: Answer[],
  namespaces: string[],
  imports: RuntimeImports,
): Statement[] {
  const argumentTypes: string[] = [];
  const returnTypes: string[] = [];
  const progressTypes: string[] = [];
  const needs = new Needs();
  tools.forEach((tool, i) => {
    const signature = signatureType(tool, namespaces[i]!);
    const key = typeKey(tool.name);
    argumentTypes.push(`${key}: ${argumentsType(tool, signature)};`);
    const unwrap = tool.generator ? imports.use("Returned") : "Awaited";
    returnTypes.push(`${key}: ${unwrap}<ReturnType<${signature}>>;`);
    if (tool.generator)
      progressTypes.push(
        `${key}: ${imports.use("Yielded")}<ReturnType<${signature}>>;`,
      );
    needs.add(tool, namespaces[i]!, signature);
  });
  const groups = new Set(tools.flatMap((tool) => tool.groups));
  const toolset = [
    "arguments: ToolArguments;",
    "returns: ToolReturns;",
    `progress: ${objectType(progressTypes)};`,
    ...(answers.length > 0 ? ["answers: Answers;"] : []),
    "context: ToolContext;",
    "choices: ToolChoices;",
    "needs: ToolNeeds;",
    "group: ToolGroup;",
    `external: ${unionOf(tools.flatMap((tool) => (tool.external ? tool.name : [])))};`,
  ];
  return [
    {
      comment: "What each function receives, once parsed.",
      text: `export interface ToolArguments ${block(argumentTypes)}`,
    },
    {
      comment: "What each function gives back.",
      text: `export interface ToolReturns ${block(returnTypes)}`,
    },
    {
      comment: "What the caller supplies, unseen by the model.",
      text: `export interface ToolContext ${block(needs.contextMembers())}`,
    },
    {
      comment:
        "The values of the `@choices` strings, which the caller supplies.",
      text: `export type ToolChoices = ${objectType(needs.choiceMembers(answers))};`,
    },
    {
      comment:
        "Which tools and groups use each of those, so that `only` can narrow them.",
      text: `type ToolNeeds =${
        needs
          .members()
          .map((member) => `\n  | ${member}`)
          .join("") || " never"
      };`,
    },
    { text: `export type ToolGroup = ${unionOf(groups)};` },
    { text: `export interface Tools ${block(toolset)}` },
  ];
}

const objectType = (members: string[]): string =>
  members.length > 0 ? block(members) : "Record<never, never>";

const unionOf = (names: Iterable<string>): string =>
  Array.from(names, literal).join(" | ") || "never";

/** The type of whatever `path` leads to from a file's exports. */
function typeAt(namespace: string, path: string[]): string {
  const value = path.reduce(access, namespace);
  if (!value.includes("[")) return `typeof ${value}`;
  return path.reduce(
    (type, name) => `${type}[${quote(name)}]`,
    `(typeof ${namespace})`,
  );
}

function signatureType(tool: Tool, namespace: string): string {
  const { path, instance, overload } = tool.callee;
  const type = typeAt(
    namespace,
    instance ? [...path, "prototype", ...instance.path] : path,
  );
  if (!overload) return type;
  // Utility types see only the last overload, so the marked one is picked out.
  const signatures = Array.from({ length: overload.count }, (_, i) =>
    i === overload.index
      ? "(...args: infer P): infer R"
      : `(...args: infer _P${i}): unknown`,
  );
  return `(${type} extends { ${signatures.join("; ")} } ? (...args: P) => R : never)`;
}

function argumentsType(
  { parameters, arguments: shape }: Tool,
  signature: string,
): string {
  const whole = parameters.findIndex(({ from }) => from === "arguments");
  if (whole >= 0) return `NonNullable<Parameters<${signature}>[${whole}]>`;
  const members = parameters.flatMap((parameter, i) => {
    if (parameter.from !== "argument") return [];
    const property = shape.properties.find(
      ({ name }) => name === parameter.name,
    )!;
    let type = `Parameters<${signature}>[${i}]`;
    if (parameter.spread)
      type =
        resolve(property.shape).kind === "array"
          ? `${type}[]`
          : `Parameters<${signature}> extends [${"unknown, ".repeat(i)}...infer Rest] ? Rest : never`;
    return `${typeKey(parameter.name)}${property.optional ? "?" : ""}: ${type};`;
  });
  return members.length > 0 ? block(members) : "Record<string, never>";
}

/** One type that some tools want of one key of the context. */
interface Want {
  type: string;
  optional: boolean;
  users: Set<string>;
}

/** Gathers what the tools want of the caller. */
class Needs {
  readonly #context = new Map<string, Map<string, Want>>();
  /** The tools and groups that use each list. */
  readonly #choices = new Map<string, Set<string>>();

  add(tool: Tool, namespace: string, signature: string): void {
    const want = (
      key: string,
      identity: string,
      type: string,
      optional: boolean,
    ) => {
      const wants = this.#context.get(key) ?? new Map<string, Want>();
      const wanted = wants.get(identity) ?? {
        type,
        optional,
        users: new Set(),
      };
      for (const user of [tool.name, ...tool.groups]) wanted.users.add(user);
      this.#context.set(key, wants.set(identity, wanted));
    };
    for (const key of choiceKeysOf(tool.arguments)) {
      const users = this.#choices.get(key) ?? new Set();
      for (const user of [tool.name, ...tool.groups]) users.add(user);
      this.#choices.set(key, users);
    }
    const { path, instance } = tool.callee;
    const instanceType = typeAt(namespace, [...path, "prototype"]);
    if (instance) want(instance.key, instanceType, instanceType, false);
    for (const [i, parameter] of tool.parameters.entries()) {
      if (parameter.from !== "context") continue;
      const { key, type, optional } = parameter;
      want(
        key,
        `${optional} ${type}`,
        `Parameters<${signature}>[${i}]`,
        optional,
      );
    }
  }

  contextMembers(): string[] {
    return Array.from(this.#context, ([key, byIdentity]) => {
      const wants = [...byIdentity.values()];
      const mark = wants.every(({ optional }) => optional) ? "?" : "";
      return `${typeKey(key)}${mark}: ${wants.map(({ type }) => type).join(" &\n  ")};`;
    });
  }

  /** A list that only answers use is optional, as a run may ask for none. */
  choiceMembers(answers: Answer[]): string[] {
    const ofAnswers = answers.flatMap(({ shape }) => choiceKeysOf(shape));
    return Array.from(
      new Set([...this.#choices.keys(), ...ofAnswers]),
      (key) => `${key}${this.#choices.has(key) ? "" : "?"}: readonly string[];`,
    );
  }

  members(): string[] {
    const choices = Array.from(
      this.#choices,
      ([key, users]) =>
        `{ by: ${unionOf(users)}; choices: Pick<ToolChoices, ${quote(key)}> }`,
    );
    const context = [...this.#context].flatMap(([key, wants]) =>
      Array.from(wants.values(), ({ type, optional, users }) => {
        const member = `${typeKey(key)}${optional ? "?" : ""}: ${type}`;
        return `{ by: ${unionOf(users)}; context: { ${member} } }`;
      }),
    );
    return [...context, ...choices];
  }
}
