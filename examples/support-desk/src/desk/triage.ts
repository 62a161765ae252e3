import type { Priority, Tag } from "./tickets.js";
import type { Cents, OrderId, Text } from "./values.js";

/**
 * How a ticket should be handled.
 * @answer
 */
export interface Triage {
  priority: Priority;
  /** @maxItems 3 */
  tags: Tag[];
  next:
    | { action: "refund"; orderId: OrderId; cents: Cents }
    | { action: "ask"; question: Text }
    | { action: "close" };
}
