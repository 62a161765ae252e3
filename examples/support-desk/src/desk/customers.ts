import type { Session } from "./agents.js";
import type { Db } from "./db.js";
import { DeskError, notFound } from "./errors.js";
import type { AgentId, CustomerId, PageSize, Text } from "./values.js";

export type Plan = "free" | "team" | "enterprise";

export interface Customer {
  id: CustomerId;
  name: Text;
  /** @format email */
  email: string;
  /**
   * In international form, such as +12025550100.
   * @pattern ^\+\d{7,15}$
   */
  phone: string | null;
  plan: Plan;
  attributes: Record<string, string>;
  /**
   * From 0 to 100. Set by fraud review and never shared.
   * @hidden
   */
  riskScore: number;
  createdAt: Date;
}

export type NewCustomer = Pick<Customer, "name" | "email"> &
  Partial<Pick<Customer, "plan">>;

export type CustomerPatch = Partial<
  Omit<Customer, "id" | "attributes" | "createdAt">
>;

export interface Note {
  authorId: AgentId;
  body: string;
  writtenAt: Date;
}

/** Inside a transaction, this also locks the customer. */
export async function findCustomer(db: Db, id: CustomerId): Promise<Customer> {
  const customer = await db.first<Customer>`
    select * from customers where id = ${id} for update`;
  return customer ?? notFound("customer", id);
}

async function checkEmailIsFree(db: Db, email: string, owner?: CustomerId) {
  const holder = await db.first<Pick<Customer, "id">>`
    select id from customers where lower(email) = lower(${email})`;
  if (holder && holder.id !== owner) {
    throw new DeskError(`${email} already belongs to ${holder.id}.`);
  }
}

/**
 * Find customers by part of their name or email address.
 * @tool
 * @readonly
 * @group customers
 * @label Looking for {query}
 */
export function searchCustomers(
  db: Db,
  query: Text,
  plan?: Plan,
  limit: PageSize = 10,
): Promise<Customer[]> {
  return db.all<Customer>`
    select * from customers
    where strpos(lower(name || ' ' || email), lower(${query})) > 0
      and plan = coalesce(${plan}, plan)
    order by name, id
    limit ${limit}`;
}

/**
 * Get a customer, with the team's notes about them.
 * @tool
 * @readonly
 * @group customers
 * @label Reading customer {id}
 */
export async function getCustomer(db: Db, id: CustomerId) {
  const customer = await findCustomer(db, id);
  const notes = await db.all<Note>`
    select author_id, body, written_at from notes
    where customer_id = ${id} order by id`;
  return { ...customer, notes };
}

/**
 * Register a customer, on the free plan unless another is given.
 * @tool
 * @group customers
 * @label Registering {name}
 */
export function createCustomer(
  db: Db,
  { name, email, plan = "free" }: NewCustomer,
): Promise<Customer> {
  return db.transaction(async (db) => {
    await checkEmailIsFree(db, email);
    return db.one<Customer>`
      insert into customers (name, email, plan)
      values (${name}, ${email}, ${plan}) returning *`;
  });
}

/**
 * Change a customer's details.
 * @tool
 * @idempotent
 * @group customers
 * @label Updating customer {id}
 * @param patch The fields to change. A null phone removes the number.
 * @example {"id": "cus_1001", "patch": {"phone": null}}
 */
export function updateCustomer(
  db: Db,
  id: CustomerId,
  patch: CustomerPatch,
): Promise<Customer> {
  return db.transaction(async (db) => {
    const next = { ...(await findCustomer(db, id)), ...patch };
    await checkEmailIsFree(db, next.email, id);
    return db.one<Customer>`
      update customers
      set name = ${next.name}, email = ${next.email}, phone = ${next.phone},
        plan = ${next.plan}, risk_score = ${next.riskScore}
      where id = ${id} returning *`;
  });
}

/**
 * Set custom attributes on a customer, keeping the others.
 * @tool
 * @idempotent
 * @group customers
 * @label Updating the attributes of {id}
 * @param attributes A null value removes that attribute.
 * @returns All of the customer's attributes.
 */
export async function setCustomerAttributes(
  db: Db,
  id: CustomerId,
  attributes: Record<string, string | null>,
): Promise<Customer["attributes"]> {
  const customer = await db.first<Customer>`
    update customers
    set attributes = jsonb_strip_nulls(attributes || ${attributes}::jsonb)
    where id = ${id} returning *`;
  return customer?.attributes ?? notFound("customer", id);
}

/**
 * Leave a note about a customer for the rest of the team.
 * @tool
 * @group customers
 * @label Adding a note to {id}
 */
export async function addCustomerNote(
  db: Db,
  session: Session,
  id: CustomerId,
  /** @maxLength 2000 */ body: Text,
): Promise<Note> {
  await findCustomer(db, id);
  return db.one<Note>`
    insert into notes (customer_id, author_id, body)
    values (${id}, ${session.agentId}, ${body})
    returning author_id, body, written_at`;
}

/**
 * Move a duplicate account's tickets, orders, notes and credit to another
 * account, then delete the duplicate.
 * @tool
 * @destructive
 * @approval
 * @group customers
 * @label Merging {duplicateId} into {keptId}
 */
export async function mergeCustomers(
  db: Db,
  duplicateId: CustomerId,
  keptId: CustomerId,
): Promise<Customer> {
  if (duplicateId === keptId) {
    throw new DeskError("A customer cannot be merged into itself.");
  }
  return db.transaction(async (db) => {
    const { attributes } = await findCustomer(db, duplicateId);
    await findCustomer(db, keptId);
    await db.run`update tickets set customer_id = ${keptId} where customer_id = ${duplicateId}`;
    await db.run`update orders set customer_id = ${keptId} where customer_id = ${duplicateId}`;
    await db.run`update notes set customer_id = ${keptId} where customer_id = ${duplicateId}`;
    await db.run`update credits set customer_id = ${keptId} where customer_id = ${duplicateId}`;
    await db.run`delete from customers where id = ${duplicateId}`;
    return db.one<Customer>`
      update customers set attributes = ${attributes}::jsonb || attributes
      where id = ${keptId} returning *`;
  });
}

/**
 * Erase a customer's contact details, notes and tickets for good. Their orders
 * stay, for the accounts.
 * @tool
 * @destructive
 * @idempotent
 * @approval
 * @group customers
 * @label Erasing customer {id}
 */
export function eraseCustomer(db: Db, id: CustomerId): Promise<void> {
  return db.transaction(async (db) => {
    await findCustomer(db, id);
    const waiting = await db.first<{ id: string }>`
      select id from orders where customer_id = ${id} and status = 'placed'`;
    if (waiting) {
      throw new DeskError(`Ship or cancel order ${waiting.id} first.`);
    }
    await db.run`delete from notes where customer_id = ${id}`;
    await db.run`delete from tickets where customer_id = ${id}`;
    await db.run`
      update customers
      set name = 'Erased', email = id || '@erased.example.com', phone = null,
        attributes = '{}'
      where id = ${id}`;
  });
}
