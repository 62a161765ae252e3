import { findAgent, type Session } from "./agents.js";
import { findCustomer } from "./customers.js";
import type { Db } from "./db.js";
import { DeskError, notFound } from "./errors.js";
import {
  checkFuture,
  type AgentId,
  type CustomerId,
  type Text,
  type TicketId,
} from "./values.js";

export enum Priority {
  /** A question or a wish. */
  Low = "low",
  Normal = "normal",
  /** The customer's work is slowed. */
  High = "high",
  /** The customer cannot work. */
  Urgent = "urgent",
}

export type TicketStatus = "open" | "snoozed" | "resolved";

export type Channel = "email" | "chat" | "phone";

/** @pattern ^[a-z][a-z0-9-]*$ */
export type Tag = string;

export interface Ticket {
  id: TicketId;
  customerId: CustomerId;
  /** @maxLength 120 */
  subject: Text;
  status: TicketStatus;
  priority: Priority;
  channel: Channel;
  assigneeId: AgentId | null;
  tags: Tag[];
  /** When an answer was promised. */
  dueAt: Date | null;
  snoozedUntil: Date | null;
  openedAt: Date;
}

export type NewTicket = Pick<Ticket, "customerId" | "subject"> &
  Partial<Pick<Ticket, "priority" | "channel">> & {
    /** What the customer said. */
    body: Text;
  };

export type TicketPatch = Partial<
  Pick<Ticket, "subject" | "priority" | "dueAt">
>;

/** Inside a transaction, this also locks the ticket. */
export async function findTicket(db: Db, id: TicketId): Promise<Ticket> {
  const ticket = await db.first<Ticket>`
    select * from tickets where id = ${id} for update`;
  return ticket ?? notFound("ticket", id);
}

/** Runs `work` in a transaction, unless the ticket is already resolved. */
export function workOnTicket<Result>(
  db: Db,
  id: TicketId,
  work: (db: Db, ticket: Ticket) => Promise<Result>,
): Promise<Result> {
  return db.transaction(async (db) => {
    const ticket = await findTicket(db, id);
    if (ticket.status === "resolved") {
      throw new DeskError(`Ticket ${id} is resolved. Reopen it first.`);
    }
    return work(db, ticket);
  });
}

function setStatus(db: Db, id: TicketId, status: TicketStatus, until?: Date) {
  return db.one<Ticket>`
    update tickets set status = ${status}, snoozed_until = ${until}
    where id = ${id} returning *`;
}

function leaveNote(db: Db, session: Session, id: TicketId, body: string) {
  return db.run`
    insert into messages (ticket_id, author_id, body, internal)
    values (${id}, ${session.agentId}, ${body}, true)`;
}

/**
 * Open a ticket on a customer's behalf.
 * @tool
 * @group tickets
 * @label Opening "{subject}"
 */
export function openTicket(db: Db, draft: NewTicket): Promise<Ticket> {
  const { customerId, priority = Priority.Normal, channel = "chat" } = draft;
  return db.transaction(async (db) => {
    await findCustomer(db, customerId);
    const ticket = await db.one<Ticket>`
      insert into tickets (customer_id, subject, priority, channel)
      values (${customerId}, ${draft.subject}, ${priority}, ${channel})
      returning *`;
    await db.run`
      insert into messages (ticket_id, body) values (${ticket.id}, ${draft.body})`;
    return ticket;
  });
}

/**
 * Change a ticket's subject, priority or due time.
 * @tool
 * @idempotent
 * @group tickets
 * @label Updating ticket {id}
 * @param patch The fields to change. A null dueAt removes the deadline.
 */
export function updateTicket(db: Db, id: TicketId, patch: TicketPatch) {
  return workOnTicket(db, id, (db, ticket) => {
    const { subject, priority, dueAt } = { ...ticket, ...patch };
    return db.one<Ticket>`
      update tickets
      set subject = ${subject}, priority = ${priority}, due_at = ${dueAt}
      where id = ${id} returning *`;
  });
}

/**
 * Hand a ticket to an agent.
 * @tool
 * @idempotent
 * @group tickets
 * @label Assigning ticket {id}
 * @param agentId Null puts the ticket back in the queue.
 */
export function assignTicket(
  db: Db,
  id: TicketId,
  /** @choices agents */ agentId: AgentId | null,
) {
  return workOnTicket(db, id, async (db) => {
    if (agentId !== null) await findAgent(db, agentId);
    return db.one<Ticket>`
      update tickets set assignee_id = ${agentId} where id = ${id} returning *`;
  });
}

/**
 * Add and remove a ticket's tags.
 * @tool
 * @idempotent
 * @group tickets
 * @label Tagging ticket {id}
 * @returns The tags that it now has.
 */
export function tagTicket(
  db: Db,
  id: TicketId,
  add: Tag[] = [],
  remove: Tag[] = [],
): Promise<Tag[]> {
  return db.transaction(async (db) => {
    const kept = new Set([...(await findTicket(db, id)).tags, ...add]);
    for (const tag of remove) kept.delete(tag);
    const tags = [...kept].sort();
    await db.run`update tickets set tags = ${tags} where id = ${id}`;
    return tags;
  });
}

/**
 * Set a ticket aside until a later time.
 * @tool
 * @idempotent
 * @group tickets
 * @label Snoozing ticket {id}
 */
export async function snoozeTicket(db: Db, id: TicketId, until: Date) {
  checkFuture(until);
  return workOnTicket(db, id, (db) => setStatus(db, id, "snoozed", until));
}

/**
 * Mark a ticket as resolved.
 * @tool
 * @group tickets
 * @label Resolving ticket {id}
 * @param summary How it was settled, for the team only.
 */
export function resolveTicket(
  db: Db,
  session: Session,
  id: TicketId,
  summary: Text,
) {
  return workOnTicket(db, id, async (db) => {
    await leaveNote(db, session, id, `Resolved: ${summary}`);
    return setStatus(db, id, "resolved");
  });
}

/**
 * Put a resolved or snoozed ticket back among the open ones.
 * @tool
 * @group tickets
 * @label Reopening ticket {id}
 */
export function reopenTicket(
  db: Db,
  session: Session,
  id: TicketId,
  reason: Text,
) {
  return db.transaction(async (db) => {
    const { status } = await findTicket(db, id);
    if (status === "open") throw new DeskError(`Ticket ${id} is already open.`);
    await leaveNote(db, session, id, `Reopened: ${reason}`);
    return setStatus(db, id, "open");
  });
}

/**
 * Move the messages and files of duplicate tickets into one ticket of the same
 * customer, and resolve the duplicates.
 * @tool
 * @destructive
 * @group tickets
 * @label Merging tickets into {keptId}
 */
export function mergeTickets(
  db: Db,
  session: Session,
  /** @minItems 1 */ duplicateIds: Set<TicketId>,
  keptId: TicketId,
) {
  return workOnTicket(db, keptId, async (db, kept) => {
    if (duplicateIds.has(keptId)) {
      throw new DeskError("A ticket cannot be merged into itself.");
    }
    for (const id of duplicateIds) {
      if ((await findTicket(db, id)).customerId !== kept.customerId) {
        throw new DeskError(`Ticket ${id} belongs to another customer.`);
      }
      await db.run`update messages set ticket_id = ${keptId} where ticket_id = ${id}`;
      await db.run`update attachments set ticket_id = ${keptId} where ticket_id = ${id}`;
      await leaveNote(db, session, id, `Merged into ticket ${keptId}.`);
      await setStatus(db, id, "resolved");
    }
    return kept;
  });
}
