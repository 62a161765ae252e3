// Runs a DTO class: its initialisers, and those of its decorators that no decoder can stand for.
import type { Fields } from "../decoder.js";
import {
  RUN_DTO,
  Unfinished,
  type DtoSchema,
  type SchemaResult,
} from "./schema-libraries.js";

interface FieldError {
  property: string;
  value?: unknown;
  constraints?: Record<string, string>;
}

interface ClassValidator {
  validate(value: object, options: object): Promise<FieldError[]>;
  validateSync(value: object, options: object): FieldError[];
  getMetadataStorage(): {
    getTargetValidationMetadatas(
      ...target: [object, string, boolean, boolean]
    ): { constraintCls?: unknown }[];
    getTargetValidatorConstraints(type: unknown): { async: boolean }[];
  };
}

interface ClassTransformer {
  plainToInstance(type: unknown, value: object): object;
}

interface DtoOptions {
  /** The modules of class-validator and class-transformer. */
  validator?: unknown;
  transformer?: unknown;
  untransformed?: string[];
  withoutDefault?: string[];
  isInstance?: true;
}

const VALIDATION = { forbidUnknownValues: false };

export function dtoSchema(
  Dto: new () => object,
  options: DtoOptions,
): DtoSchema {
  const { untransformed = [], withoutDefault = [], isInstance } = options;
  const validator = options.validator as ClassValidator | undefined;
  const transformer = options.transformer as ClassTransformer | undefined;
  const isAsync = !!validator && hasAsyncRule(validator, Dto);

  function instantiate(input: Fields): object {
    if (!transformer) return Object.assign(new Dto(), input);
    const isKept = (key: string) => untransformed.includes(key);
    const others = fieldsWhere(input, (key) => !isKept(key));
    const instance = transformer.plainToInstance(Dto, others);
    return Object.assign(instance, fieldsWhere(input, isKept));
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
      // A rule may give a promise without saying so, which only `validate` awaits.
      return validator && (isAsync || timing === "wait")
        ? validator.validate(instance, VALIDATION).then(finish)
        : finish(validator?.validateSync(instance, VALIDATION));
    },
  };
}

/** `validateSync` would skip such a rule without a word. */
function hasAsyncRule(validator: ClassValidator, Dto: object): boolean {
  const storage = validator.getMetadataStorage();
  const isAsync = (rule: {
    async: boolean;
    instance?: { validate: unknown };
  }) =>
    rule.async ||
    Object.prototype.toString.call(rule.instance?.validate) ===
      "[object AsyncFunction]";
  return storage
    .getTargetValidationMetadatas(Dto, "", false, false)
    .some(({ constraintCls }) =>
      storage.getTargetValidatorConstraints(constraintCls).some(isAsync),
    );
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
    .map(([, message]) => ({ message, path: [property] }));
}
