-- Money is in US cents throughout.

create table agents (
  id text primary key,
  name text not null,
  payout_limit integer not null
);

create sequence customer_numbers start 1001;
create table customers (
  id text primary key default 'cus_' || nextval('customer_numbers'),
  name text not null,
  email text not null,
  phone text,
  plan text not null check (plan in ('free', 'team', 'enterprise')),
  attributes jsonb not null default '{}',
  risk_score integer not null default 0,
  created_at timestamptz not null default now()
);
create unique index on customers (lower(email));

create table notes (
  id integer primary key generated always as identity,
  customer_id text not null references customers,
  author_id text not null references agents,
  body text not null,
  written_at timestamptz not null default now()
);

create type priority as enum ('low', 'normal', 'high', 'urgent');
create table tickets (
  id integer primary key generated always as identity,
  customer_id text not null references customers,
  subject text not null,
  status text not null default 'open' check (status in ('open', 'snoozed', 'resolved')),
  priority priority not null,
  channel text not null check (channel in ('email', 'chat', 'phone')),
  assignee_id text references agents,
  tags text[] not null default '{}',
  due_at timestamptz,
  snoozed_until timestamptz,
  opened_at timestamptz not null default now()
);

create table messages (
  id integer primary key generated always as identity,
  ticket_id integer not null references tickets on delete cascade,
  author_id text references agents,
  body text not null,
  internal boolean not null default false,
  sent_at timestamptz not null default now()
);

create table attachments (
  id integer primary key generated always as identity,
  ticket_id integer not null references tickets on delete cascade,
  file_name text not null,
  data bytea not null
);

create table products (
  sku text primary key,
  name text not null,
  price integer not null,
  cost integer not null,
  stock integer not null check (stock >= 0)
);

create sequence order_numbers start 5001;
create table orders (
  id text primary key default 'ord_' || nextval('order_numbers'),
  customer_id text not null references customers,
  status text not null default 'placed' check (status in ('placed', 'shipped', 'cancelled')),
  total integer not null default 0,
  address jsonb not null,
  tracking_url text,
  deliver_from timestamptz,
  deliver_to timestamptz,
  placed_at timestamptz not null default now()
);

create table order_lines (
  order_id text references orders,
  sku text references products,
  quantity integer not null check (quantity > 0),
  unit_price integer not null,
  primary key (order_id, sku)
);

create table refunds (
  id integer primary key generated always as identity,
  order_id text not null references orders,
  cents integer not null check (cents > 0),
  reason text not null,
  destination text not null check (destination in ('card', 'store_credit')),
  agent_id text not null references agents,
  issued_at timestamptz not null default now()
);

create table credits (
  id integer primary key generated always as identity,
  customer_id text not null references customers,
  cents integer not null check (cents > 0),
  memo text not null,
  agent_id text not null references agents,
  granted_at timestamptz not null default now()
);

create table articles (
  slug text primary key,
  title text not null,
  body text not null,
  published_at timestamptz
);

create table audit_log (
  agent_id text not null references agents,
  call_id text not null,
  tool text not null,
  result text,
  called_at timestamptz not null default now()
);
