import { loadChoices } from "./desk/agents.js";
import { createDatabase, openDesk } from "./desk/open.js";

export const postgres = await createDatabase();

// `toolwright call` and `toolwright mcp` take this module as `--context`.
const context = openDesk(postgres);
export default context;
export const choices = await loadChoices(context.db);
