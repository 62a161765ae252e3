import { DeskError } from "./errors.js";

type Brand<Value, Name> = Value & { readonly __brand: Name };

/** @pattern ^cus_\d+$ */
export type CustomerId = Brand<string, "CustomerId">;

/** @pattern ^ord_\d+$ */
export type OrderId = Brand<string, "OrderId">;

/**
 * @integer
 * @minimum 1
 * @maximum 999999999
 */
export type TicketId = Brand<number, "TicketId">;

export type AgentId = Brand<string, "AgentId">;

export type Sku = Brand<string, "Sku">;

/**
 * US cents.
 * @integer
 * @minimum 1
 */
export type Cents = number;

/**
 * @integer
 * @minimum 1
 * @maximum 100
 */
export type PageSize = number;

/** @minLength 1 */
export type Text = string;

export type Period = [from: Date, to: Date];

export function checkPeriod([from, to]: Period): void {
  if (from >= to) throw new DeskError("A period must end after it starts.");
}

export function checkFuture(time: Date): void {
  if (time.getTime() <= Date.now()) {
    throw new DeskError(`${time.toISOString()} is in the past.`);
  }
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}
