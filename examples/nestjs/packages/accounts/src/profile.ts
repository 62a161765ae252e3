import type { Customer } from "./customers";

export interface Profile {
  email: string;
  plan: "free" | "plus";
  /** @hidden */
  fraudScore: number;
}

const profiles: Record<string, Profile> = {
  c1: { email: "c1@example.com", plan: "plus", fraudScore: 0.02 },
  c2: { email: "c2@example.com", plan: "free", fraudScore: 0.61 },
};

/**
 * Get the customer's email address and plan.
 * @tool get_profile
 * @readonly
 */
export function getProfile(customer: Customer): Profile {
  return profiles[customer.id];
}
