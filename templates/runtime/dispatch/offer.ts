import { isObject, type Fields } from "../decode/decoder.js";
import { withChoices } from "./choices.js";
import { definitionOf } from "./extra/definitions.js";
import type { AnyTools } from "./options.js";
import type {
  Choices,
  Definition,
  NameOf,
  Toolset,
  ToolTable,
} from "./table.js";

export interface FieldsOption<T extends Toolset> {
  /** The provider's own fields to merge into a tool's definition. */
  toolFields?:
    | ((
        name: NameOf<T> | (string & Record<never, never>),
      ) => object | false | undefined)
    | undefined;
}

/** The tools that one request shows to the model. */
export interface Offered extends FieldsOption<AnyTools> {
  /** The catalog's rows, and then those of the request's extra tools. */
  table: ToolTable;
  offered: ReadonlySet<string>;
  choices?: Choices | undefined;
}

/** A provider's shape for a tool. */
export interface ToolFormat<Tool> {
  nameOf(tool: Tool): string | undefined;
  envelope(definition: Definition): Tool;
}

/** The definitions to send: the catalog's, then the extra tools'. */
export function offeredTools<Tool>(
  { table, offered, choices, toolFields }: Offered,
  catalog: readonly Tool[],
  { nameOf, envelope }: ToolFormat<Tool>,
): Tool[] {
  const tools: Tool[] = [];
  const add = (name: string, tool: Tool) => {
    const fields = toolFields?.(name);
    tools.push(fields ? (merged(tool, fields) as Tool) : tool);
  };
  for (const tool of catalog) {
    const name = nameOf(tool) ?? "";
    if (!offered.has(name)) continue;
    const hasChoices = choices && table.get(name)?.choices;
    add(name, hasChoices ? withChoices(tool, choices) : tool);
  }
  table.forEach((entry, name) => {
    const definition = offered.has(name) && definitionOf(entry);
    if (definition) add(name, envelope(definition));
  });
  return tools;
}

/** Objects are merged at any depth, and neither is changed. */
function merged(base: unknown, added: unknown): unknown {
  if (!isObject(base) || !isObject(added)) return added;
  const fields: Fields = { ...base };
  for (const [name, value] of Object.entries(added))
    if (value !== undefined) fields[name] = merged(base[name], value);
  return fields;
}
