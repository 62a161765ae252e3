import type { Session } from "./agents.js";
import type { Db } from "./db.js";
import { DeskError } from "./errors.js";
import { findTicket, workOnTicket } from "./tickets.js";
import type { AgentId, Text, TicketId } from "./values.js";

const MAX_FILE_BYTES = 1_000_000;

export interface Message {
  /** Null when the customer wrote it. */
  authorId: AgentId | null;
  body: string;
  internal: boolean;
  sentAt: Date;
}

export interface Attachment {
  fileName: string;
  bytes: number;
}

/**
 * Get a ticket with its messages and the names of its files.
 * @tool
 * @readonly
 * @group tickets
 * @label Reading ticket {id}
 */
export async function getTicket(db: Db, id: TicketId) {
  const ticket = await findTicket(db, id);
  const messages = await db.all<Message>`
    select author_id, body, internal, sent_at from messages
    where ticket_id = ${id} order by sent_at, id`;
  const attachments = await db.all<Attachment>`
    select file_name, length(data) as bytes from attachments
    where ticket_id = ${id} order by id`;
  return { ...ticket, messages, attachments };
}

/**
 * Write on a ticket.
 * @tool
 * @group tickets
 * @label Replying to ticket {id}
 * @param internal Keeps the message from the customer.
 */
export function replyToTicket(
  db: Db,
  session: Session,
  id: TicketId,
  body: Text,
  internal = false,
): Promise<Message> {
  return workOnTicket(
    db,
    id,
    (db) => db.one<Message>`
      insert into messages (ticket_id, author_id, body, internal)
      values (${id}, ${session.agentId}, ${body}, ${internal})
      returning author_id, body, internal, sent_at`,
  );
}

/**
 * Attach a file of up to 1 MB to a ticket.
 * @tool
 * @group tickets
 * @label Attaching {fileName}
 */
export async function attachFile(
  db: Db,
  ticketId: TicketId,
  /** @pattern ^[\w .-]+\.\w+$ */ fileName: string,
  data: Uint8Array,
): Promise<Attachment> {
  if (data.length > MAX_FILE_BYTES) {
    throw new DeskError(`${fileName} is larger than 1 MB.`);
  }
  return workOnTicket(
    db,
    ticketId,
    (db) => db.one<Attachment>`
      insert into attachments (ticket_id, file_name, data)
      values (${ticketId}, ${fileName}, ${data})
      returning file_name, length(data) as bytes`,
  );
}
