import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { audit } from "../../examples/support-desk/src/audit.js";
import { loadChoices } from "../../examples/support-desk/src/desk/agents.js";
import {
  createDatabase,
  openDesk,
} from "../../examples/support-desk/src/desk/open.js";
import { dispatch } from "../../examples/support-desk/src/generated/tools/index.js";
import {
  formatResults,
  tools,
} from "../../examples/support-desk/src/generated/tools/openai.js";
import { deskCalls } from "../support/desk-calls.js";

let postgres;
let context;
let choices;

beforeAll(async () => {
  postgres = await createDatabase();
  context = openDesk(postgres);
  choices = await loadChoices(context.db);
});
afterAll(() => postgres.close());

const call = (name, args, options = { approve: () => true }) =>
  dispatch(
    { id: "1", name, arguments: JSON.stringify(args) },
    { context, choices, ...options },
  );

const select = async (sql) =>
  (await postgres.query(`select ${sql}`, [], { rowMode: "array" })).rows;

/** Every row of every table. */
async function everything() {
  const tables = await select(
    "tablename from pg_tables where schemaname = 'public' order by 1",
  );
  return Promise.all(
    tables.map(([table]) => select(`t::text from ${table} t order by 1`)),
  );
}

const valid = Object.fromEntries(
  deskCalls.map((each) => [each.name, each.arguments]),
);

/** What each `@readonly` call returns. */
const READS = {
  search_customers: [{ id: "cus_1001" }],
  get_customer: { name: "Example Bakery", notes: [{ authorId: "frontline" }] },
  search_tickets: [{ id: 1 }],
  get_ticket: {
    subject: "Lamp arrived cracked",
    messages: [{ authorId: null }],
    attachments: [],
  },
  search_products: [{ sku: "LAMP-01" }, { sku: "DESK-01" }],
  list_orders: [{ id: "ord_5004" }],
  get_order: {
    total: 27900,
    lines: [{ sku: "CHAIR-01" }, { sku: "LAMP-01", quantity: 2 }],
  },
  quote_refund: { cents: 4500, refundable: 27900 },
  list_refunds: [{ orderId: "ord_5003", cents: 2400 }],
  get_credit_balance: 0,
  search_articles: [{ slug: "damaged-items" }],
  get_article: {
    title: "Delivery times",
    publishedAt: new Date("2025-01-10T09:00Z"),
  },
  list_agents: [
    { id: "warehouse", openTickets: 0 },
    { id: "escalations", openTickets: 1 },
    { id: "frontline", openTickets: 1 },
  ],
  count_tickets: { "2026-03-02": 2, "2026-03-03": 1 },
};

/** For each other call: a query, and the rows that it gives only after the call. */
const WRITES = {
  create_customer: [
    "id, plan from customers where name = 'Demo Florist'",
    ["cus_1005", "free"],
  ],
  update_customer: [
    "name, plan, phone from customers where id = 'cus_1001'",
    ["Example Bakery", "enterprise", null],
  ],
  set_customer_attributes: [
    "attributes from customers where id = 'cus_1001'",
    [{ floor: "2", region: "east" }],
  ],
  add_customer_note: [
    "customer_id, author_id from notes where body = 'Prefers email.'",
    ["cus_1001", "frontline"],
  ],
  merge_customers: [
    "id, cents, attributes from customers join (select customer_id as id, cents from credits) c using (id)",
    ["cus_1001", 500, { floor: "2", region: "east", source: "fair" }],
  ],
  open_ticket: [
    "priority, channel, body from tickets t join messages on ticket_id = t.id where t.id = 6",
    ["low", "chat", "It squeaks when it turns."],
  ],
  reply_to_ticket: [
    "body, internal from messages where author_id = 'frontline'",
    ["We are sorry about the lamp.", false],
  ],
  attach_file: [
    "ticket_id, convert_from(data, 'utf8') from attachments",
    [4, "cracked"],
  ],
  update_ticket: [
    "subject, priority, due_at from tickets where id = 1",
    ["Lamp arrived cracked", "urgent", null],
  ],
  assign_ticket: ["assignee_id from tickets where id = 2", ["warehouse"]],
  tag_ticket: ["tags from tickets where id = 1", [["damage", "refund"]]],
  snooze_ticket: [
    "status, snoozed_until from tickets where id = 2",
    ["snoozed", new Date("2099-01-05T08:00Z")],
  ],
  merge_tickets: [
    "status, ticket_id, (select count(*) from messages where ticket_id = 1) from tickets t, attachments where t.id = 4",
    ["resolved", 1, 3],
  ],
  resolve_ticket: [
    "status, body from tickets t join messages on ticket_id = t.id where t.id = 5 and internal",
    ["resolved", "Resolved: Password reset."],
  ],
  reopen_ticket: ["status from tickets where id = 3", ["open"]],
  place_order: [
    "total, sku, stock from orders join order_lines on order_id = id join products using (sku) where address->>'city' = 'Testburg' order by sku",
    [32400, "CHAIR-01", 11],
    [32400, "LAMP-01", 37],
  ],
  change_shipping_address: [
    "address->>'city' from orders where id = 'ord_5002'",
    ["Testburg"],
  ],
  schedule_delivery: [
    "deliver_from, deliver_to from orders where id = 'ord_5002'",
    [new Date("2099-01-06T08:00Z"), new Date("2099-01-06T12:00Z")],
  ],
  ship_order: [
    "status, tracking_url from orders where id = 'ord_5002'",
    ["shipped", "https://tracking.example.com/5002"],
  ],
  cancel_order: [
    "status, stock from orders, products where id = 'ord_5004' and sku = 'CHAIR-01'",
    ["cancelled", 12],
  ],
  refund_order: [
    "r.cents, c.cents, customer_id from refunds r join credits c on memo = 'Refund ' || order_id",
    [4500, 4500, "cus_1001"],
  ],
  grant_credit: [
    "cents, memo from credits where customer_id = 'cus_1002'",
    [1000, "Late desks"],
  ],
  save_draft: [
    "title, published_at from articles where slug = 'chair-care'",
    ["Caring for a chair", null],
  ],
  publish_article: [
    "published_at is not null from articles where slug = 'desk-assembly'",
    [true],
  ],
  erase_customer: [
    "name, (select count(*) from tickets where customer_id = c.id), (select count(*) from orders where customer_id = c.id) from customers c where id = 'cus_1003'",
    ["Erased", 0, 1],
  ],
};

// The groups below share one database. All but the last leave it as seeded.

describe("a refused call says why and changes nothing", () => {
  const nobody = "cus_9";
  const past = "2020-01-01T00:00:00Z";
  // The tool, how the call differs from its valid one, and part of the message.
  test.each([
    ["get_customer", { id: nobody }, "no customer cus_9"],
    ["create_customer", { email: "BOOKS@example.com" }, "belongs to cus_1003"],
    [
      "update_customer",
      { patch: { email: "books@example.com" } },
      "belongs to cus_1003",
    ],
    ["set_customer_attributes", { id: nobody }, "no customer"],
    ["add_customer_note", { id: nobody }, "no customer"],
    ["merge_customers", { keptId: "cus_1004" }, "into itself"],
    ["merge_customers", { keptId: nobody }, "no customer"],
    ["erase_customer", { id: "cus_1002" }, "cancel order ord_5002 first"],
    ["get_ticket", { id: 99 }, "no ticket 99"],
    ["open_ticket", { customerId: nobody }, "no customer"],
    ["reply_to_ticket", { id: 3 }, "Reopen it first"],
    ["attach_file", { data: "AAAA".repeat(333_334) }, "larger than 1 MB"],
    ["update_ticket", { id: 3 }, "Reopen it first"],
    ["tag_ticket", { id: 99 }, "no ticket"],
    ["snooze_ticket", { until: past }, "in the past"],
    ["merge_tickets", { duplicateIds: [4, 2] }, "2 belongs to another"],
    ["merge_tickets", { duplicateIds: [1] }, "into itself"],
    ["resolve_ticket", { id: 3 }, "is resolved"],
    ["reopen_ticket", { id: 1 }, "already open"],
    ["list_orders", { customerId: nobody }, "no customer"],
    ["get_order", { id: "ord_9" }, "no order ord_9"],
    [
      "place_order",
      {
        items: [
          ["DESK-01", 3],
          ["DESK-01", 3],
        ],
      },
      "only 2 in stock",
    ],
    ["place_order", { items: [["SOFA-01", 1]] }, "no product SOFA-01"],
    ["change_shipping_address", { id: "ord_5001" }, "already shipped"],
    ["schedule_delivery", { window: [past, past] }, "end after it starts"],
    ["ship_order", { trackingUrl: "http://example.com/" }, "must use https"],
    ["cancel_order", { id: "ord_5001" }, "already shipped"],
    ["quote_refund", { items: { "LAMP-01": 3 } }, "has 2 of LAMP-01"],
    ["refund_order", { orderId: "ord_5003", cents: 2401 }, "Only $24.00"],
    ["refund_order", { cents: 20001 }, "at most $200.00"],
    ["refund_order", { orderId: "ord_5002" }, "was not charged"],
    ["list_refunds", { customerId: nobody }, "no customer"],
    ["grant_credit", { cents: 20001 }, "at most $200.00"],
    ["get_credit_balance", { customerId: nobody }, "no customer"],
    ["get_article", { slug: "nothing" }, "no article nothing"],
    ["save_draft", { slug: "store-credit" }, "Withdraw it first"],
    ["publish_article", { slug: "nothing" }, "no article"],
    ["count_tickets", { period: [past, past] }, "end after it starts"],
  ])("%s (%#)", async (name, change, message) => {
    const before = await everything();
    expect(
      (await call(name, { ...valid[name], ...change })).error,
    ).toMatchObject({
      kind: "failed",
      message: expect.stringContaining(message),
    });
    expect(await everything()).toEqual(before);
  });

  test.each([
    "refund_order",
    "grant_credit",
    "merge_customers",
    "erase_customer",
  ])("%s without approval", async (name) => {
    const before = await everything();
    expect((await call(name, valid[name], {})).error.kind).toBe("denied");
    expect(await everything()).toEqual(before);
  });
});

describe("arguments outside the declared types never reach a function", () => {
  test.each([
    ["search_customers", { query: "" }, "query"],
    ["search_products", { inStockOnly: "perhaps" }, "inStockOnly"],
    ["search_articles", { limit: 101 }, "limit"],
    [
      "search_tickets",
      { filter: { not: { all: [{ status: "lost" }] } } },
      "filter.not.all[0].status",
    ],
    ["list_agents", { db: {} }, "db"],
    ["get_customer", { id: "ord_5001" }, "id"],
    ["create_customer", { email: "florist" }, "email"],
    ["update_customer", { patch: { riskScore: 0 } }, "patch.riskScore"],
    ["place_order", { items: [["LAMP-01", -1]] }, "items[0][1]"],
    ["refund_order", { cents: 0.5 }, "cents"],
    ["assign_ticket", { agentId: "legal" }, "agentId"],
    ["refund_order", { session: { agentId: "escalations" } }, "session"],
  ])("%s with %j", async (name, change, path) => {
    expect(
      (await call(name, { ...valid[name], ...change })).error,
    ).toMatchObject({
      kind: "invalid_arguments",
      issues: [{ path }],
    });
  });
});

describe("what the model sees", () => {
  const seen = async (name, args) =>
    formatResults([await call(name, args)])[0].content;

  test.each([
    ["get_customer", "email", "riskScore"],
    ["search_customers", "email", "riskScore"],
    ["search_products", "price", "cost"],
  ])("%s shows %s but not %s", async (name, shown, hidden) => {
    const text = await seen(name, valid[name]);
    expect(text).toContain(`"${shown}"`);
    expect(text).not.toContain(hidden);
  });

  test("a database error stays private", async () => {
    const result = await call("search_customers", { query: "\0" });
    expect(result.error.cause.message).toContain("UTF8");
    expect(formatResults([result])[0].content).not.toContain("UTF8");
  });
});

test.each([
  [{ all: [] }, [3, 1, 2, 4, 5]],
  [{ any: [] }, []],
  [{ minPriority: "high" }, [1, 2]],
  [{ not: { assigneeId: "frontline" } }, [3, 2, 4]],
  [
    { any: [{ customerId: "cus_1003" }, { subjectContains: "LAMP" }] },
    [3, 1, 4],
  ],
  [{ openedIn: ["2026-03-02T14:00:00Z", "2026-03-05T16:45:00Z"] }, [2, 4]],
  [{ subjectContains: "' or true --" }, []],
])("the ticket filter %j", async (filter, ids) => {
  const { value } = await call("search_tickets", { filter, sort: "oldest" });
  expect(value.map(({ id }) => id)).toEqual(ids);
});

test("the valid calls cover the catalog", () => {
  expect(Object.keys(valid).sort()).toEqual(
    tools.map((tool) => tool.function.name).sort(),
  );
});

test.each(deskCalls)(
  "$name has its effect",
  async ({ name, arguments: args }) => {
    if (name in READS) await expectRead(name, args);
    else await expectWrite(name, args);
  },
);

async function expectRead(name, args) {
  const before = await everything();
  expect(await call(name, args)).toMatchObject({
    name,
    ok: true,
    value: READS[name],
  });
  expect(await everything()).toEqual(before);
}

async function expectWrite(name, args) {
  const [query, ...rows] = WRITES[name];
  expect(await select(query)).not.toEqual(rows);
  expect(await call(name, args)).toMatchObject({ name, ok: true });
  expect(await select(query)).toEqual(rows);
}

test("the audit log holds what the model was told, with nothing hidden", async () => {
  await call("search_products", { query: "desk" }, { middleware: [audit] });
  const [[agent, result]] = await select("agent_id, result from audit_log");
  expect([agent, result]).toEqual([
    "frontline",
    expect.stringContaining("price"),
  ]);
  expect(result).not.toContain("cost");
});
