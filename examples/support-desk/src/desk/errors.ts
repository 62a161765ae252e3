/** A broken business rule. Its message is safe to show to whoever asked. */
export class DeskError extends Error {
  readonly expose = true;
}

export function notFound(what: string, id: string | number): never {
  throw new DeskError(`There is no ${what} ${id}.`);
}
