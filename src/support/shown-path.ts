import { relative } from "node:path";

/** A path as messages give it: from the current folder. */
export const shownPath = (path: string): string => relative(".", path) || ".";
