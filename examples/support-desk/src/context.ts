import { createDatabase, openDesk } from "./desk/open.js";

export const postgres = await createDatabase();

// `toolwright call` and `toolwright mcp` take this module as `--context`.
export default openDesk(postgres);
