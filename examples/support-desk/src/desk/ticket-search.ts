import { sql } from "@electric-sql/pglite/template";
import type { Db } from "./db.js";
import type { Priority, Tag, Ticket, TicketStatus } from "./tickets.js";
import type { AgentId, CustomerId, PageSize, Period, Text } from "./values.js";

/** One condition, or several combined. `{"all": []}` matches every ticket. */
export type TicketFilter =
  | { all: TicketFilter[] }
  | { any: TicketFilter[] }
  | { not: TicketFilter }
  | { status: TicketStatus }
  | { minPriority: Priority }
  | { customerId: CustomerId }
  | { assigneeId: AgentId | null }
  | { tag: Tag }
  | { subjectContains: Text }
  | { openedIn: Period };

const ORDERINGS = {
  newest: sql`opened_at desc`,
  oldest: sql`opened_at`,
  priority: sql`priority desc, opened_at`,
};

function condition(filter: TicketFilter): ReturnType<typeof sql> {
  if ("all" in filter) {
    return filter.all
      .map(condition)
      .reduce((a, b) => sql`(${a} and ${b})`, sql`true`);
  }
  if ("any" in filter) {
    return filter.any
      .map(condition)
      .reduce((a, b) => sql`(${a} or ${b})`, sql`false`);
  }
  if ("not" in filter) return sql`not (${condition(filter.not)})`;
  if ("status" in filter) return sql`status = ${filter.status}`;
  if ("minPriority" in filter) return sql`priority >= ${filter.minPriority}`;
  if ("customerId" in filter) return sql`customer_id = ${filter.customerId}`;
  if ("assigneeId" in filter) {
    return sql`assignee_id is not distinct from ${filter.assigneeId}`;
  }
  if ("tag" in filter) return sql`${filter.tag} = any(tags)`;
  if ("subjectContains" in filter) {
    return sql`strpos(lower(subject), lower(${filter.subjectContains})) > 0`;
  }
  const [from, to] = filter.openedIn;
  return sql`(opened_at >= ${from} and opened_at < ${to})`;
}

/**
 * Find the tickets that match a filter.
 * @tool
 * @readonly
 * @group tickets
 * @label Searching tickets
 * @example {"filter": {"all": [{"status": "open"}, {"not": {"tag": "billing"}}]}, "sort": "priority"}
 */
export function searchTickets(
  db: Db,
  filter: TicketFilter,
  sort: keyof typeof ORDERINGS = "newest",
  limit: PageSize = 20,
): Promise<Ticket[]> {
  return db.all<Ticket>`
    select * from tickets
    where ${condition(filter)}
    order by ${ORDERINGS[sort]}, id
    limit ${limit}`;
}
