export interface DeskCall {
  name: string;
  arguments: Record<string, unknown>;
}

const address = { street: "9 Demo Way", city: "Testburg", country: "US" };

/**
 * One valid call for each of the support desk's tools. In this order they all
 * succeed on a fresh database, given approval where a tool asks for it.
 */
export const deskCalls: DeskCall[] = Object.entries({
  search_customers: { query: "bakery", plan: "team" },
  get_customer: { id: "cus_1001" },
  create_customer: { name: "Demo Florist", email: "florist@example.com" },
  update_customer: {
    id: "cus_1001",
    patch: { plan: "enterprise", phone: null },
  },
  set_customer_attributes: {
    id: "cus_1001",
    attributes: { floor: "2", language: null },
  },
  add_customer_note: { id: "cus_1001", body: "Prefers email." },
  merge_customers: { duplicateId: "cus_1004", keptId: "cus_1001" },

  search_tickets: {
    filter: {
      all: [
        { status: "open" },
        { not: { any: [{ tag: "account" }, { assigneeId: null }] } },
      ],
    },
  },
  get_ticket: { id: 1 },
  open_ticket: {
    customerId: "cus_1002",
    subject: "Chair squeaks",
    body: "It squeaks when it turns.",
    priority: "low",
  },
  reply_to_ticket: { id: 1, body: "We are sorry about the lamp." },
  attach_file: { ticketId: 4, fileName: "note.txt", data: "Y3JhY2tlZA==" },
  update_ticket: { id: 1, patch: { priority: "urgent", dueAt: null } },
  assign_ticket: { id: 2, agentId: "warehouse" },
  tag_ticket: { id: 1, add: ["refund"], remove: ["shipping"] },
  snooze_ticket: { id: 2, until: "2099-01-05T09:00:00+01:00" },
  merge_tickets: { duplicateIds: [4], keptId: 1 },
  resolve_ticket: { id: 5, summary: "Password reset." },
  reopen_ticket: { id: 3, reason: "The invoice never came." },

  search_products: { query: "desk", inStockOnly: true },
  list_orders: {
    customerId: "cus_1001",
    options: { since: "2026-03-01T00:00:00Z" },
  },
  get_order: { id: "ord_5001" },
  place_order: {
    customerId: "cus_1002",
    items: [
      ["LAMP-01", 3],
      ["CHAIR-01", 1],
    ],
    address,
  },
  change_shipping_address: { id: "ord_5002", address },
  schedule_delivery: {
    id: "ord_5002",
    window: ["2099-01-06T08:00:00Z", "2099-01-06T12:00:00Z"],
  },
  ship_order: {
    id: "ord_5002",
    trackingUrl: "https://tracking.example.com/5002",
  },
  cancel_order: { id: "ord_5004" },

  quote_refund: { orderId: "ord_5001", items: { "LAMP-01": 1 } },
  refund_order: {
    orderId: "ord_5001",
    cents: 4500,
    reason: "damaged",
    destination: "store_credit",
  },
  list_refunds: {
    customerId: "cus_1003",
    period: ["2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"],
  },
  grant_credit: { customerId: "cus_1002", cents: 1000, memo: "Late desks" },
  get_credit_balance: { customerId: "cus_1003" },

  search_articles: { query: "damage refunds" },
  get_article: { slug: "delivery-times" },
  save_draft: {
    slug: "chair-care",
    title: "Caring for a chair",
    body: "Oil the base once a year.",
  },
  publish_article: { slug: "desk-assembly" },

  list_agents: {},
  count_tickets: {
    period: ["2026-03-01T00:00:00Z", "2026-03-05T00:00:00Z"],
    by: "day",
  },
  erase_customer: { id: "cus_1003" },
}).map(([name, args]) => ({ name, arguments: args }));
