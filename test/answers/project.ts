import { project } from "../support/project.js";

export const ANSWERS = `
/** How to handle a ticket.
 * @answer */
export interface Triage {
  priority: "low" | "high" | "in_progress";
  dueDate?: Date;
  note?: string;
  links?: { url: string }[];
}

/** @answer */
export type Labels = ("bug" | "idea")[];

/** @answer */
export type Mood = "calm" | "angry";

/** @answer */
export type Verdict = { kind: "refund"; cents: number } | { kind: "refuse" } | null;

/** @answer */
export type Counts = Record<string, number>;

/** @answer */
export interface Outline { title: string; parts: Outline[] }

/** @answer */
export type Deadline = Date;

export namespace Billing {
  /** @answer Invoice */
  export type Summary = { id: string & { __brand: "Invoice" }; /** @choices teams */ team?: string };
}
`;

export const TOOLS = `
/** Looks at the ticket.
 * @tool */
export function look() { return "seen"; }
`;

export const answersProject = (files = {}, options = {}) =>
  project({ "src/answers.ts": ANSWERS, ...files }, options);
