-- A fictional office-furniture shop. Ids follow the order of the rows:
-- customers from cus_1001, tickets from 1 and orders from ord_5001.

insert into agents values
  ('frontline', 'Front line', 20000),
  ('escalations', 'Escalations', 200000),
  ('warehouse', 'Warehouse', 0);

insert into customers (name, email, phone, plan, attributes, risk_score, created_at) values
  ('Example Bakery', 'bakery@example.com', '+12025550101', 'team', '{"region": "east", "language": "en"}', 4, '2025-02-03 09:00Z'),
  ('Sample Rockets', 'rockets@example.com', '+12025550102', 'enterprise', '{"region": "west"}', 11, '2025-04-14 09:00Z'),
  ('Placeholder Books', 'books@example.com', null, 'free', '{}', 72, '2025-09-22 09:00Z'),
  ('Example Bakery (old account)', 'bakery.old@example.com', null, 'free', '{"region": "north", "source": "fair"}', 4, '2024-06-10 09:00Z');

insert into notes (customer_id, author_id, body, written_at) values
  ('cus_1001', 'frontline', 'Takes deliveries before noon only.', '2025-02-04 10:00Z'),
  ('cus_1003', 'escalations', 'Asked how to have their data erased.', '2026-02-20 10:00Z'),
  ('cus_1004', 'frontline', 'Probably the same shop as cus_1001.', '2025-02-05 10:00Z');

insert into tickets (customer_id, subject, status, priority, channel, assignee_id, tags, due_at, opened_at) values
  ('cus_1001', 'Lamp arrived cracked', 'open', 'high', 'email', 'frontline', '{damage,shipping}', '2026-03-04 17:00Z', '2026-03-02 08:30Z'),
  ('cus_1002', 'Desks needed before our launch', 'open', 'urgent', 'phone', null, '{shipping}', null, '2026-03-02 14:00Z'),
  ('cus_1003', 'Copy of an invoice', 'resolved', 'low', 'email', 'escalations', '{billing}', null, '2026-02-18 11:00Z'),
  ('cus_1001', 'Broken lamp, second message', 'open', 'normal', 'chat', null, '{}', null, '2026-03-03 09:15Z'),
  ('cus_1004', 'Cannot sign in', 'open', 'normal', 'chat', 'frontline', '{account}', null, '2026-03-05 16:45Z');

insert into messages (ticket_id, author_id, body, sent_at) values
  (1, null, 'One of the two lamps in order ord_5001 has a cracked shade. Can we get our money back for it?', '2026-03-02 08:30Z'),
  (2, null, 'Can ord_5002 reach us this month?', '2026-03-02 14:00Z'),
  (3, null, 'Please send the invoice for ord_5003 again.', '2026-02-18 11:00Z'),
  (3, 'escalations', 'It is on its way to your inbox.', '2026-02-18 12:00Z'),
  (4, null, 'Did you get our email about the lamp?', '2026-03-03 09:15Z'),
  (5, null, 'Our password no longer works.', '2026-03-05 16:45Z');

insert into products values
  ('LAMP-01', 'Desk lamp', 4500, 1900, 40),
  ('CHAIR-01', 'Task chair', 18900, 9200, 12),
  ('DESK-01', 'Standing desk', 54900, 30100, 5),
  ('MAT-01', 'Desk mat', 2400, 700, 0);

insert into orders (customer_id, status, total, address, tracking_url, placed_at) values
  ('cus_1001', 'shipped', 27900, '{"street": "1 Example Street", "city": "Exampleton", "country": "US"}', 'https://tracking.example.com/5001', '2026-02-24 10:00Z'),
  ('cus_1002', 'placed', 109800, '{"street": "2 Sample Road", "city": "Sampleville", "country": "US"}', null, '2026-03-01 10:00Z'),
  ('cus_1003', 'shipped', 4800, '{"street": "3 Placeholder Lane", "city": "Mockford", "country": "GB"}', 'https://tracking.example.com/5003', '2026-01-12 10:00Z'),
  ('cus_1001', 'placed', 18900, '{"street": "1 Example Street", "city": "Exampleton", "country": "US"}', null, '2026-03-04 10:00Z');

insert into order_lines values
  ('ord_5001', 'LAMP-01', 2, 4500),
  ('ord_5001', 'CHAIR-01', 1, 18900),
  ('ord_5002', 'DESK-01', 2, 54900),
  ('ord_5003', 'MAT-01', 2, 2400),
  ('ord_5004', 'CHAIR-01', 1, 18900);

insert into refunds (order_id, cents, reason, destination, agent_id, issued_at) values
  ('ord_5003', 2400, 'late', 'card', 'frontline', '2026-01-28 10:00Z');

insert into credits (customer_id, cents, memo, agent_id, granted_at) values
  ('cus_1004', 500, 'Welcome gift', 'frontline', '2024-06-10 09:00Z');

insert into articles values
  ('damaged-items', 'If an item arrives damaged', 'Tell us what broke. We refund a damaged item in full, and you need not send it back.', '2025-01-10 09:00Z'),
  ('delivery-times', 'Delivery times', 'Orders ship within three working days. You can book a delivery window until then.', '2025-01-10 09:00Z'),
  ('store-credit', 'Store credit', 'A refund can go to your card or to store credit, which never expires.', '2025-03-01 09:00Z'),
  ('desk-assembly', 'Assembling the standing desk', 'Fit the legs first, then the motor.', null);
