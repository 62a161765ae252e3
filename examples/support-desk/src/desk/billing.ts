import { findAgent, type Session } from "./agents.js";
import { findCustomer } from "./customers.js";
import type { Db } from "./db.js";
import { DeskError } from "./errors.js";
import { findOrder, getOrder, type Order, type Quantity } from "./orders.js";
import {
  checkPeriod,
  dollars,
  type AgentId,
  type Cents,
  type CustomerId,
  type OrderId,
  type Period,
  type Text,
} from "./values.js";

export type RefundReason = "damaged" | "late" | "wrong_item" | "unwanted";

export interface Refund {
  id: number;
  orderId: OrderId;
  cents: Cents;
  reason: RefundReason;
  destination: "card" | "store_credit";
  agentId: AgentId;
  issuedAt: Date;
}

/** Keeps the ledgers of refunds and store credit. */
export class Billing {
  constructor(private readonly db: Db) {}

  /**
   * Work out the refund for some of an order's items, in US cents. Pays nothing.
   * @tool
   * @readonly
   * @group billing
   * @label Working out a refund for {orderId}
   * @param items How many of each SKU. Leave out for the whole order.
   */
  async quoteRefund(orderId: OrderId, items?: Record<string, Quantity>) {
    const order = await getOrder(this.db, orderId);
    const refundable = await leftToRefund(this.db, order);
    let value = items ? 0 : order.total;
    for (const [sku, quantity] of Object.entries(items ?? {})) {
      const line = order.lines.find((line) => line.sku === sku);
      if (!line || line.quantity < quantity) {
        const bought = line?.quantity ?? "none";
        throw new DeskError(`Order ${orderId} has ${bought} of ${sku}.`);
      }
      value += line.unitPrice * quantity;
    }
    return { cents: Math.min(value, refundable), refundable };
  }

  /**
   * Pay back all or part of a shipped order.
   * @tool
   * @destructive
   * @approval
   * @group billing
   * @label Refunding {cents} cents on {orderId}
   */
  refundOrder(
    session: Session,
    orderId: OrderId,
    cents: Cents,
    reason: RefundReason,
    destination: Refund["destination"] = "card",
  ): Promise<Refund> {
    return this.db.transaction(async (db) => {
      const order = await findOrder(db, orderId);
      const refundable = await leftToRefund(db, order);
      if (cents > refundable) {
        throw new DeskError(
          `Only ${dollars(refundable)} of ${orderId} is left to refund.`,
        );
      }
      await checkPayoutLimit(db, session, cents);
      if (destination === "store_credit") {
        await credit(db, session, order.customerId, cents, `Refund ${orderId}`);
      }
      return db.one<Refund>`
        insert into refunds (order_id, cents, reason, destination, agent_id)
        values (${orderId}, ${cents}, ${reason}, ${destination}, ${session.agentId})
        returning *`;
    });
  }

  /**
   * List the refunds paid to a customer, the newest first.
   * @tool
   * @readonly
   * @group billing
   * @label Listing the refunds of {customerId}
   */
  async listRefunds(customerId: CustomerId, period?: Period) {
    if (period) checkPeriod(period);
    await findCustomer(this.db, customerId);
    return this.db.all<Refund>`
      select refunds.* from refunds join orders on orders.id = order_id
      where customer_id = ${customerId}
        and issued_at <@ tstzrange(${period?.[0]}, ${period?.[1]})
      order by refunds.id desc`;
  }

  /**
   * Give a customer store credit as a gesture of goodwill.
   * @tool
   * @approval
   * @group billing
   * @label Giving {customerId} {cents} cents of credit
   * @returns The new balance, in US cents.
   */
  grantCredit(
    session: Session,
    customerId: CustomerId,
    cents: Cents,
    memo: Text,
  ): Promise<number> {
    return this.db.transaction(async (db) => {
      await findCustomer(db, customerId);
      await checkPayoutLimit(db, session, cents);
      await credit(db, session, customerId, cents, memo);
      return balanceOf(db, customerId);
    });
  }

  /**
   * Get a customer's store credit, in US cents.
   * @tool
   * @readonly
   * @group billing
   * @label Checking the credit of {customerId}
   */
  async getCreditBalance(customerId: CustomerId): Promise<number> {
    await findCustomer(this.db, customerId);
    return balanceOf(this.db, customerId);
  }
}

async function leftToRefund(db: Db, { id, status, total }: Order) {
  if (status !== "shipped") {
    throw new DeskError(`Order ${id} has not shipped, so it was not charged.`);
  }
  const { refunded } = await db.one<{ refunded: number }>`
    select coalesce(sum(cents), 0) as refunded from refunds
    where order_id = ${id}`;
  return total - refunded;
}

async function checkPayoutLimit(db: Db, session: Session, cents: Cents) {
  const { payoutLimit } = await findAgent(db, session.agentId);
  if (cents > payoutLimit) {
    throw new DeskError(
      `You may pay out at most ${dollars(payoutLimit)}. Assign the ticket to an agent with a higher limit.`,
    );
  }
}

function credit(
  db: Db,
  session: Session,
  customerId: CustomerId,
  cents: Cents,
  memo: string,
) {
  return db.run`
    insert into credits (customer_id, cents, memo, agent_id)
    values (${customerId}, ${cents}, ${memo}, ${session.agentId})`;
}

async function balanceOf(db: Db, customerId: CustomerId) {
  const { balance } = await db.one<{ balance: number }>`
    select coalesce(sum(cents), 0) as balance from credits
    where customer_id = ${customerId}`;
  return balance;
}
