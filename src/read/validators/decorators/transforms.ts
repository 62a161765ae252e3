// class-transformer's `@Transform` is mostly written for a URL's query, where all is text.
import { ts } from "ts-morph";
import { alternatives, type Shape } from "../../../model/shape.js";
import type { ReadContext } from "../../read-context.js";
import { optionOf, type FieldDecorator } from "./field-decorators.js";

export function transformsInput(decorator: FieldDecorator): boolean {
  return (
    decorator.name === "Transform" &&
    optionOf(decorator, "toPlainOnly")?.getText() !== "true"
  );
}

/**
 * Whether a decorator would turn text into the field's own type, as
 * `value === "true"` does. A model sends that type already, which it would misread.
 */
export function parsesText(
  reading: ReadContext,
  decorator: FieldDecorator,
  shape: Shape,
): boolean {
  const kinds = alternatives(shape)
    .map(({ kind }) => kind)
    .filter((kind) => kind !== "null");
  if (kinds.includes("string")) return false;
  const isBoolean = kinds.every((kind) => kind === "boolean");
  if (decorator.family === "custom") return isBoolean;
  const [callback] = decorator.args;
  if (!callback || !transformsInput(decorator)) return false;
  const source = ts.isFunctionLike(callback)
    ? callback
    : reading.symbolOf(callback)?.valueDeclaration;
  const code = source?.getText() ?? "";
  if (isBoolean) return /["'`](true|false|1|yes)["'`]|JSON\.parse/.test(code);
  return /JSON\.parse|\.split\(/.test(code) && !/isArray|typeof/.test(code);
}
