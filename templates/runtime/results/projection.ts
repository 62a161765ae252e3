import type { Mask } from "../dispatch/table.js";

/** Which parts of a value the model may see. */
export type Projection = Mask[];
