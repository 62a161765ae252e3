import {
  indexTools,
  type SearchableTool,
} from "../../../templates/runtime/search/word-index.js";
import type { ToolSpec } from "../../model/tool.js";
import { NATURAL } from "../../schema/dialect.js";
import { writeSchema } from "../../schema/write.js";
import { quote, type Section } from "../print/code.js";

/** All that search reads of a tool. */
export function searchable(spec: ToolSpec): SearchableTool {
  return {
    name: spec.name,
    description: [spec.description, spec.resultDescription].join("\n"),
    inputSchema: writeSchema(spec.arguments, NATURAL).schema,
    groups: spec.groups,
    examples: spec.examples.map(({ value }) => value),
  };
}

/** The index behind `searchTools`, made now so that a first search need not. */
export function searchIndex(tools: ToolSpec[]): Section {
  const { sizes, terms } = indexTools(tools.map(searchable));
  const rows = Array.from(terms, ([term, counts]) =>
    quote(`${term}:${counts}`),
  );
  return {
    bulk: [
      {
        text: `export const catalogIndex = (): WordIndex => storedIndex([${sizes}], [${rows}]);`,
      },
    ],
  };
}
