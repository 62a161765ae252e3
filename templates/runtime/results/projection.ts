/**
 * Which parts of a value the model may see, as its type declares them. A string,
 * a number or the like is seen wherever it stands. A function refers back to a
 * recursive type.
 */
export type Projection =
  /** Nothing inside an object or a list is seen. */
  | "scalar"
  /** `unknown` and its kin: all is seen. */
  | "any"
  /** Why a promise was rejected, which is as private as an exception. */
  | "rejection"
  | ProjectionParts
  | (() => Projection);

export interface ProjectionParts {
  properties?: Record<string, Projection>;
  hidden?: string[];
  /** The values under an index signature. */
  rest?: Projection;
  /** The values of a `Map`. */
  values?: Projection;
  /** The first items of a tuple. */
  elements?: Projection[];
  /** The items of an array or a `Set`. */
  items?: Projection;
  /** Keys that are hidden in all the undeclared data at and below this place. */
  conceals?: string[];
  anyOf?: ProjectionMember[];
}

/** A member of a union, with what tells its objects from those of the others. */
export interface ProjectionMember {
  when?: Record<string, unknown[]> | undefined;
  has?: string[] | undefined;
  use: Projection;
}

/** For a value that is known to hold nothing private. */
export const verbatim = (): Projection => VERBATIM;

const VERBATIM = { rest: verbatim, values: verbatim, items: verbatim };
