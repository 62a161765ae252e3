import type { z } from "zod";
import type { LocalTime } from "./schemas";

/**
 * Turn a day and a time on the user's own clock into an exact moment.
 * @tool local_time
 * @external
 * @label Asking your browser when {time} is
 */
export declare function localTime(when: z.infer<typeof LocalTime>): Date;
