/**
 * Work out when a meeting ends.
 * @tool
 * @readonly
 */
export function meetingEnd(
  start: Date,
  /** @integer @minimum 1 */ minutes = 30,
) {
  return { end: new Date(start.getTime() + minutes * 60_000) };
}
