// Runs a DTO class: its initialisers, and those of its decorators that no decoder can stand for.
import type { Fields } from "../decoder.js";
import {
  isPromise,
  RUN_DTO,
  Unfinished,
  type DtoSchema,
  type SchemaResult,
} from "./schema-libraries.js";

interface FieldError {
  /** Absent for a rule on the class itself. */
  property?: string;
  value?: unknown;
  constraints?: Record<string, string>;
}

interface DtoRule {
  async: boolean;
  instance: { validate(...args: unknown[]): unknown };
}

interface ClassValidator {
  validate(value: object, options: object): Promise<FieldError[]>;
  validateSync(value: object, options: object): FieldError[];
  getMetadataStorage(): {
    getTargetValidationMetadatas(
      ...target: [object, string, boolean, boolean]
    ): { constraintCls?: unknown }[];
    getTargetValidatorConstraints(type: unknown): DtoRule[];
  };
}

interface ClassTransformer {
  plainToInstance(type: unknown, value: object): object;
}

/** How a value is written in a URL's query. */
type QueryForm =
  { json: true } | { separator: string } | { yes: string; no: string };

interface DtoOptions {
  /** The modules of class-validator and class-transformer. */
  validator?: unknown;
  transformer?: unknown;
  untransformed?: string[];
  asText?: [property: string, form: QueryForm][];
  withoutDefault?: string[];
  isInstance?: true;
}

const VALIDATION = { forbidUnknownValues: false };

export function dtoSchema(
  Dto: new () => object,
  options: DtoOptions,
): DtoSchema {
  const {
    untransformed = [],
    asText = [],
    withoutDefault = [],
    isInstance,
  } = options;
  const validator = options.validator as ClassValidator | undefined;
  const transformer = options.transformer as ClassTransformer | undefined;
  const rules = validator ? rulesOfDto(validator, Dto) : [];
  let isAsync = rules.some(isMarkedAsync);

  function instantiate(input: Fields): object {
    if (!transformer) return Object.assign(new Dto(), input);
    const kept = fieldsWhere(input, (key) => untransformed.includes(key));
    const plain = fieldsWhere(input, (key) => !untransformed.includes(key));
    for (const [key, form] of asText)
      if (key in plain) plain[key] = toQueryText(plain[key], form);
    const instance = transformer.plainToInstance(Dto, plain) as Fields;
    // Text that no transform has read goes back to the value that it stood for.
    for (const [key] of asText)
      if (key in plain && (instance[key] === plain[key] || plain[key] === ""))
        kept[key] = input[key];
    return Object.assign(instance, kept);
  }

  return {
    [RUN_DTO](input, timing) {
      if (isAsync && timing === "now") throw new Unfinished();
      const instance = instantiate(input as Fields);
      for (const key of withoutDefault)
        if (!(key in (input as Fields))) delete (instance as Fields)[key];
      const finish = (errors: FieldError[] = []): SchemaResult => {
        const issues = errors.flatMap(issuesOfField);
        if (issues.length > 0) return { issues };
        return {
          value: isInstance ? instance : fieldsWhere(instance, () => true),
        };
      };
      if (!validator) return finish();
      if (!isAsync && timing !== "wait") {
        const errors = unlessPromised(rules, () =>
          validator.validateSync(instance, VALIDATION),
        );
        if (errors) return finish(errors);
        isAsync = true;
        if (timing === "now") throw new Unfinished();
      }
      return validator.validate(instance, VALIDATION).then(finish);
    },
  };
}

/** A list whose text would read back as another list stays as it is. */
function toQueryText(value: unknown, form: QueryForm): unknown {
  if (value === null) return value;
  if ("json" in form) return JSON.stringify(value);
  if ("yes" in form) return value ? form.yes : form.no;
  const fits = (item: unknown) =>
    typeof item !== "object" &&
    item !== "" &&
    !String(item).includes(form.separator);
  return Array.isArray(value) && value.every(fits)
    ? value.join(form.separator)
    : value;
}

function rulesOfDto(validator: ClassValidator, Dto: object): DtoRule[] {
  const storage = validator.getMetadataStorage();
  return storage
    .getTargetValidationMetadatas(Dto, "", false, false)
    .flatMap(({ constraintCls }) =>
      storage.getTargetValidatorConstraints(constraintCls),
    );
}

function isMarkedAsync(rule: DtoRule): boolean {
  return (
    rule.async ||
    Object.prototype.toString.call(rule.instance?.validate) ===
      "[object AsyncFunction]"
  );
}

/**
 * Undefined if a rule gave a promise during `run`. `validateSync` would count
 * that rule as met and leave its rejection unhandled, so the rules are watched.
 */
function unlessPromised<T>(rules: DtoRule[], run: () => T): T | undefined {
  let isPromised = false;
  const watched = new Map(
    rules.map(({ instance }) => [instance, instance.validate]),
  );
  for (const [instance, validate] of watched)
    instance.validate = (...args) => {
      const verdict = validate.apply(instance, args);
      if (!isPromise(verdict)) return verdict;
      verdict.then(undefined, () => {});
      return (isPromised = true);
    };
  try {
    const result = run();
    return isPromised ? undefined : result;
  } finally {
    for (const [instance, validate] of watched) instance.validate = validate;
  }
}

function fieldsWhere(
  value: object,
  isWanted: (key: string) => boolean,
): Fields {
  return Object.fromEntries(
    Object.entries(value).filter(
      ([key, part]) => part !== undefined && isWanted(key),
    ),
  );
}

/** A nested class is checked by its own decoder, so its errors are not repeated. */
function issuesOfField({ property, value, constraints = {} }: FieldError) {
  // A `Date` was such a string when it was sent.
  const isMet = (rule: string) =>
    value instanceof Date && /^is(DateString|Iso8601)$/.test(rule);
  return Object.entries(constraints)
    .filter(([rule]) => !isMet(rule))
    .map(([, message]) => ({ message, path: property ? [property] : [] }));
}
