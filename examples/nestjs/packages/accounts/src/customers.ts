/**
 * Who is signed in.
 * @context
 */
export interface Customer {
  id: string;
}

/** Stands in for a session store. */
const customersByToken = new Map<string, Customer>([
  ["token-1", { id: "c1" }],
  ["token-2", { id: "c2" }],
]);

export function authenticate(token: string): Customer | undefined {
  return customersByToken.get(token);
}
