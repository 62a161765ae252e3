// Works out which context and choices a request must bring, given its `only`.
import type { NameOf, Toolset } from "./table.js";

/** What `only` may list. */
export type NameOrGroup<T extends Toolset> = NameOf<T> | T["group"];

type NeededBy<Needs, Only, Kind> = Needs extends { by: infer Users }
  ? [Extract<Users, Only>] extends [never]
    ? never
    : Needs[Kind & keyof Needs]
  : never;

type Intersection<Members> = (
  Members extends unknown ? (member: Members) => void : never
) extends (all: infer All) => void
  ? All
  : never;

type WithRest<Needed, Whole> = Needed & Partial<Omit<Whole, keyof Needed>>;

/** The context that the tools within `Only` need. */
export type ContextFor<T extends Toolset, Only> = [NameOf<T>] extends [Only]
  ? T["context"]
  : WithRest<Intersection<NeededBy<T["needs"], Only, "context">>, T["context"]>;

/** The lists of values that the tools within `Only` need. */
export type ChoicesFor<T extends Toolset, Only> = [NameOf<T>] extends [Only]
  ? T["choices"]
  : WithRest<Intersection<NeededBy<T["needs"], Only, "choices">>, T["choices"]>;

type IfEmptyFits<Type, Then, Else> =
  Record<never, never> extends Type ? Then : Else;

/** `Given` is the form in which the option is written, if not the value itself. */
export type ContextOption<Context, Given = Context> = IfEmptyFits<
  Context,
  {
    /** The values of the context parameters, which the model never sees. */
    context?: Given | undefined;
  },
  {
    /** The values of the context parameters, which the model never sees. */
    context: Given;
  }
>;

export type ChoicesOption<Choices, Given = Choices> = IfEmptyFits<
  Choices,
  {
    /** The values that each `@choices` string may take in this request. */
    choices?: Given | undefined;
  },
  {
    /** The values that each `@choices` string may take in this request. */
    choices: Given;
  }
>;

export type NeededOptions<T extends Toolset, Only> = ContextOption<
  ContextFor<T, Only>
> &
  ChoicesOption<ChoicesFor<T, Only>>;

/** A last parameter that can be left out unless some tool needs something. */
export type OptionsParameter<T extends Toolset, Options> = IfEmptyFits<
  T["context"] & T["choices"],
  [options?: Options],
  [options: Options]
>;
