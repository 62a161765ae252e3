import type { Db } from "./db.js";
import { checkPeriod, type Period } from "./values.js";

/**
 * Count the tickets opened in a period, which leaves out its end.
 * @tool
 * @readonly
 * @group team
 * @label Counting tickets
 * @timeout 10000
 * @returns The number of tickets for each value of `by`.
 */
export async function countTickets(
  db: Db,
  period: Period,
  by: "status" | "priority" | "channel" | "day" = "status",
): Promise<Record<string, number>> {
  checkPeriod(period);
  const rows = await db.all<{ bucket: string; count: number }>`
    select
      case ${by}::text
        when 'status' then status
        when 'priority' then priority::text
        when 'channel' then channel
        else to_char(opened_at at time zone 'UTC', 'YYYY-MM-DD')
      end as bucket,
      count(*)
    from tickets
    where opened_at >= ${period[0]} and opened_at < ${period[1]}
    group by bucket
    order by bucket`;
  return Object.fromEntries(rows.map(({ bucket, count }) => [bucket, count]));
}
