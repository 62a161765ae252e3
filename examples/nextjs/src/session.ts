import "server-only";
import { cookies } from "next/headers";

/**
 * Who is signed in. The model can neither see nor choose it.
 * @context
 */
export interface User {
  id: string;
}

// These two stand in for your sign-in: each browser is a guest with a random id.

export async function currentUser(): Promise<User | undefined> {
  const id = (await cookies()).get("guest")?.value;
  return id ? { id } : undefined;
}

export async function signInAsGuest(): Promise<User> {
  const id = crypto.randomUUID();
  (await cookies()).set("guest", id, { httpOnly: true, sameSite: "lax" });
  return { id };
}
