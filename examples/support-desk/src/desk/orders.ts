import { findCustomer } from "./customers.js";
import type { Db } from "./db.js";
import { DeskError, notFound } from "./errors.js";
import type { Product } from "./products.js";
import {
  checkFuture,
  checkPeriod,
  type Cents,
  type CustomerId,
  type OrderId,
  type PageSize,
  type Period,
  type Sku,
  type Text,
} from "./values.js";

export type OrderStatus = "placed" | "shipped" | "cancelled";

export interface Address {
  street: Text;
  city: Text;
  postcode?: string;
  /**
   * An ISO 3166 code, such as US.
   * @pattern ^[A-Z]{2}$
   */
  country: string;
}

export interface Order {
  id: OrderId;
  customerId: CustomerId;
  status: OrderStatus;
  total: number;
  address: Address;
  trackingUrl: string | null;
  deliverFrom: Date | null;
  deliverTo: Date | null;
  placedAt: Date;
}

/**
 * @integer
 * @minimum 1
 * @maximum 1000
 */
export type Quantity = number;

export interface OrderLine {
  sku: Sku;
  quantity: Quantity;
  unitPrice: Cents;
}

/** Inside a transaction, this also locks the order. */
export async function findOrder(db: Db, id: OrderId): Promise<Order> {
  const order = await db.first<Order>`
    select * from orders where id = ${id} for update`;
  return order ?? notFound("order", id);
}

/** Runs `change` in a transaction, if the order is still in the warehouse. */
function beforeShipping(
  db: Db,
  id: OrderId,
  change: (db: Db) => Promise<Order>,
): Promise<Order> {
  return db.transaction(async (db) => {
    const { status } = await findOrder(db, id);
    if (status !== "placed") {
      throw new DeskError(`Order ${id} is already ${status}.`);
    }
    return change(db);
  });
}

/**
 * Get an order with its lines. Amounts are in US cents.
 * @tool
 * @readonly
 * @group orders
 * @label Reading order {id}
 */
export async function getOrder(db: Db, id: OrderId) {
  const order = await findOrder(db, id);
  const lines = await db.all<OrderLine>`
    select sku, quantity, unit_price from order_lines
    where order_id = ${id} order by sku`;
  return { ...order, lines };
}

/**
 * List a customer's orders, the newest first.
 * @tool
 * @readonly
 * @group orders
 * @label Listing the orders of {customerId}
 */
export async function listOrders(
  db: Db,
  customerId: CustomerId,
  options: { status?: OrderStatus; since?: Date; limit?: PageSize } = {},
): Promise<Order[]> {
  await findCustomer(db, customerId);
  return db.all<Order>`
    select * from orders
    where customer_id = ${customerId}
      and status = coalesce(${options.status}, status)
      and placed_at >= coalesce(${options.since}, placed_at)
    order by placed_at desc
    limit ${options.limit ?? 20}`;
}

/**
 * Place an order and reserve its stock. It is charged when it ships.
 * @tool
 * @group orders
 * @label Placing an order for {customerId}
 */
export function placeOrder(
  db: Db,
  customerId: CustomerId,
  /** @minItems 1 @maxItems 50 */ items: [sku: Sku, quantity: Quantity][],
  address: Address,
) {
  return db.transaction(async (db) => {
    await findCustomer(db, customerId);
    const { id } = await db.one<Order>`
      insert into orders (customer_id, address)
      values (${customerId}, ${address}) returning *`;
    for (const [sku, quantity] of items) await addLine(db, id, sku, quantity);
    return getOrder(db, id);
  });
}

async function addLine(db: Db, id: OrderId, sku: Sku, quantity: Quantity) {
  const { stock, price } =
    (await db.first<Product>`select * from products where sku = ${sku} for update`) ??
    notFound("product", sku);
  if (stock < quantity) {
    throw new DeskError(`${sku} has only ${stock} in stock.`);
  }
  await db.run`update products set stock = stock - ${quantity} where sku = ${sku}`;
  await db.run`update orders set total = total + ${price * quantity} where id = ${id}`;
  await db.run`
    insert into order_lines values (${id}, ${sku}, ${quantity}, ${price})
    on conflict (order_id, sku)
    do update set quantity = order_lines.quantity + excluded.quantity`;
}

/**
 * Send an order that has not shipped to another address.
 * @tool
 * @idempotent
 * @group orders
 * @label Redirecting {id} to {address.city}
 */
export function changeShippingAddress(db: Db, id: OrderId, address: Address) {
  return beforeShipping(
    db,
    id,
    (db) => db.one<Order>`
      update orders set address = ${address} where id = ${id} returning *`,
  );
}

/**
 * Book a delivery window for an order that has not shipped.
 * @tool
 * @idempotent
 * @group orders
 * @label Booking the delivery of {id}
 */
export async function scheduleDelivery(db: Db, id: OrderId, window: Period) {
  checkPeriod(window);
  const [from, to] = window;
  checkFuture(from);
  return beforeShipping(
    db,
    id,
    (db) => db.one<Order>`
      update orders set deliver_from = ${from}, deliver_to = ${to}
      where id = ${id} returning *`,
  );
}

/**
 * Record that an order has left the warehouse.
 * @tool
 * @group orders
 * @label Marking {id} as shipped
 */
export async function shipOrder(db: Db, id: OrderId, trackingUrl: URL) {
  if (trackingUrl.protocol !== "https:") {
    throw new DeskError("A tracking link must use https.");
  }
  return beforeShipping(
    db,
    id,
    (db) => db.one<Order>`
      update orders set status = 'shipped', tracking_url = ${trackingUrl.href}
      where id = ${id} returning *`,
  );
}

/**
 * Cancel an order that has not shipped, and release its stock.
 * @tool
 * @destructive
 * @group orders
 * @label Cancelling {id}
 */
export function cancelOrder(db: Db, id: OrderId) {
  return beforeShipping(db, id, async (db) => {
    await db.run`
      update products set stock = stock + quantity from order_lines
      where order_id = ${id} and order_lines.sku = products.sku`;
    return db.one<Order>`
      update orders set status = 'cancelled' where id = ${id} returning *`;
  });
}
