import { project } from "../support/project.js";

export const PROVIDERS = [
  "openai",
  "openai-responses",
  "anthropic",
  "gemini",
  "gemini-interactions",
  "bedrock",
];

export const SHOP = `
import { content } from "./generated/tools/index.js";

/** @context */
export interface Shop {
  ran: string[];
  wait?: () => Promise<void>;
}

/** Finds an order.
 * @tool
 * @readonly
 * @group orders
 * @label Finding order {id}
 * @example {"id": "A1"} */
export async function find_order(shop: Shop, id: string) {
  shop.ran.push("find " + id);
  await shop.wait?.();
  return { id, cents: 1250 };
}

/** Refunds an order.
 * @tool
 * @approval
 * @group orders */
export function refund(shop: Shop, cents: number) {
  shop.ran.push("refund " + cents);
  return "Refunded.";
}

/** Clears the notes, or those on one topic.
 * @tool
 * @label Clearing {topic} */
export function clear_notes(shop: Shop, topic?: string) {
  shop.ran.push("clear " + (topic ?? "all"));
}

/** Shows a product.
 * @tool */
export function show_product() {
  return content(
    "A teapot.",
    { type: "image", mediaType: "image/png", data: new Uint8Array([1, 2, 3]) },
    { type: "file", title: "Care guide.pdf", mediaType: "application/pdf", data: "BAUG" },
  );
}

/** Reads the returns policy.
 * @tool
 * @defer */
export function read_policy() {
  return content({ type: "document", title: "Returns", text: "Within 30 days.", source: "https://example.com/returns" });
}
`;

/** The shop's generated index, with each provider's module under its name. */
export async function loadShop() {
  const shop = project({ "src/tools.ts": SHOP });
  await shop.generate(...PROVIDERS);
  return shop.load(...PROVIDERS);
}

/** Makes any change to a value, however deep, throw. */
export function frozen(value) {
  if (typeof value !== "object" || !value || ArrayBuffer.isView(value))
    return value;
  Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Pushes events through a provider's accumulator. */
export function accumulate(provider, events, onEvent = undefined) {
  const accumulator = provider.createAccumulator(onEvent);
  for (const event of frozen(events)) accumulator.push(event);
  return accumulator.finish();
}
