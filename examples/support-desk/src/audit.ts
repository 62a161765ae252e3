import type { ToolMiddleware } from "./generated/tools/index.js";

/** Keeps a record of which agent's calls went through, and what the model was told. */
export const audit: ToolMiddleware = async (call, next) => {
  const value = await next();
  const { db, session } = call.context;
  // The work is done by now, so a lost record must not be told as its failure.
  await db.run`
    insert into audit_log (agent_id, call_id, tool, result)
    values (${session.agentId}, ${call.id}, ${call.name}, ${JSON.stringify(call.outputOf(value))})`.catch(
    console.error,
  );
  return value;
};
