import type { Db } from "./db.js";
import { notFound } from "./errors.js";
import type { AgentId } from "./values.js";

/**
 * Who is signed in.
 * @context
 */
export interface Session {
  agentId: AgentId;
}

export interface Agent {
  id: AgentId;
  name: string;
  /** The most that the agent may pay out at once, in cents. */
  payoutLimit: number;
}

export async function findAgent(db: Db, id: AgentId): Promise<Agent> {
  const agent = await db.first<Agent>`select * from agents where id = ${id}`;
  return agent ?? notFound("agent", id);
}

/** The values of the `@choices` tags, which only the database knows. */
export async function loadChoices(db: Db) {
  const agents = await db.all<{
    id: AgentId;
  }>`select id from agents order by id`;
  return { agents: agents.map(({ id }) => id) };
}

/**
 * List the support agents, the least busy first.
 * @tool
 * @readonly
 * @group team
 * @label Checking who is free
 */
export function listAgents(db: Db) {
  return db.all<Agent & { openTickets: number }>`
    select agents.*, count(tickets.id) as open_tickets
    from agents
    left join tickets on assignee_id = agents.id and status = 'open'
    group by agents.id
    order by open_tickets, agents.id`;
}
