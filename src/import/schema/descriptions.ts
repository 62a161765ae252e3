import { joinText } from "../../model/wording.js";
import type { Findings } from "../findings.js";
import type { JsonNode } from "../json-node.js";

const squash = (text: string): string =>
  text.toLowerCase().replace(/[\s_-]/g, "");

/** What a schema says in words: its description and its other annotations. */
export function descriptionOf(
  node: JsonNode,
  findings: Findings,
): string | undefined {
  const description = node.text("description");
  const title = ownTitle(node);
  if (title && description && !squash(description).includes(squash(title)))
    findings.warn(
      node.get("title")!,
      "A title has no place beside a description, so it is left out.",
    );
  const examples =
    node.get("examples")?.items ?? [node.get("example") ?? []].flat();
  const shown = examples.map(({ value }) => JSON.stringify(value)).join(", ");
  return joinText(
    description ?? title,
    node.get("deprecated")?.value === true ? "Deprecated." : undefined,
    shown && `Example${examples.length > 1 ? "s" : ""}: ${shown}.`,
  );
}

/** Pydantic titles each property after its key and each model after its class, which says nothing. */
function ownTitle(node: JsonNode): string | undefined {
  const title = node.text("title");
  if (!title || squash(title) === squash(String(node.key))) return undefined;
  const isClassName = node.get("properties") && !/\s/.test(title);
  return isClassName ? undefined : title;
}
