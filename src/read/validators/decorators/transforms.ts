// class-transformer's `@Transform` is mostly written for a URL's query, where all is text.
// A model sends the real value, which `value === "true"` would misread.
import { ts } from "ts-morph";
import { alternatives, type Shape } from "../../../model/shape.js";
import type { TextForm } from "../../../model/validator.js";
import { isInstalled, type ReadContext } from "../../read-context.js";
import { optionOf, type FieldDecorator } from "./field-decorators.js";

/** Whole callbacks, without spaces, that do nothing but parse. */
const PURE_PARSERS = new Set([
  "JSON.parse(value)",
  'typeofvalue==="string"?JSON.parse(value):value',
  'value==="true"',
  'value==="true"||value===true',
  'value===true||value==="true"',
]);

export function transformsInput(decorator: FieldDecorator): boolean {
  return (
    decorator.name === "Transform" &&
    optionOf(decorator, "toPlainOnly")?.getText() !== "true"
  );
}

/** Whether a transform would only give back the value that the model has sent. */
export function onlyParses(decorator: FieldDecorator, shape: Shape): boolean {
  const [callback] = decorator.args;
  if (!callback || !ts.isArrowFunction(callback) || !transformsInput(decorator))
    return false;
  const body = callback.body
    .getText()
    .replace(/\s/g, "")
    .replace(/'/g, '"')
    .replace(/^\((.*)\)$/, "$1");
  return PURE_PARSERS.has(body) && !kindsOf(shape).includes("string");
}

/** How to write a value for a field's transforms. Undefined if they take it as it is. */
export function textFormOf(
  readContext: ReadContext,
  decorators: FieldDecorator[],
  shape: Shape,
): TextForm | undefined {
  const kinds = kindsOf(shape);
  if (kinds.includes("string")) return undefined;
  const code = decorators
    .flatMap(({ node }) => codeOf(readContext, node))
    .filter(ts.isCallExpression)
    .filter(
      ({ expression }) =>
        readContext.symbolOf(expression)?.name === "Transform",
    )
    .flatMap(({ arguments: [callback] }) =>
      callback ? codeOf(readContext, callback) : [],
    );
  const calls = code.filter(ts.isCallExpression);
  const parsesJson = calls.some(
    ({ expression, arguments: [text] }) =>
      expression.getText() === "JSON.parse" && isInput(text),
  );
  if (parsesJson) return { json: true };
  if (kinds.every((kind) => kind === "boolean")) return booleanWords(code);
  if (calls.some(({ expression }) => expression.getText().endsWith("isArray")))
    return undefined;
  for (const {
    expression: callee,
    arguments: [separator],
  } of calls)
    if (
      ts.isPropertyAccessExpression(callee) &&
      callee.name.text === "split" &&
      isInput(callee.expression)
    )
      return {
        separator:
          separator && ts.isStringLiteralLike(separator) ? separator.text : ",",
      };
  return undefined;
}

function kindsOf(shape: Shape): Shape["kind"][] {
  return alternatives(shape)
    .map(({ kind }) => kind)
    .filter((kind) => kind !== "null");
}

/** Every node below `root`, and below the project's declarations that it uses. */
function codeOf(readContext: ReadContext, root: ts.Node): ts.Node[] {
  const nodes = new Set([root]);
  for (const node of nodes) {
    ts.forEachChild(node, (child) => void nodes.add(child));
    const used =
      ts.isIdentifier(node) && readContext.symbolOf(node)?.valueDeclaration;
    if (
      used &&
      (ts.isVariableDeclaration(used) || ts.isFunctionLike(used)) &&
      !isInstalled(used.getSourceFile())
    )
      nodes.add(used);
  }
  return [...nodes];
}

/** The words that the code takes for true and false, unless it knows real booleans. */
function booleanWords(code: ts.Node[]): TextForm | undefined {
  const isCompared = (node: ts.Node) => {
    const { parent } = node;
    if (!ts.isBinaryExpression(parent)) return true;
    return isInput(parent.left === node ? parent.right : parent.left);
  };
  const takesBoolean = code.some(
    (node) =>
      node.kind === ts.SyntaxKind.TrueKeyword &&
      (ts.isBinaryExpression(node.parent)
        ? isCompared(node)
        : /^\.(includes|indexOf)\b/.test(
            node.getSourceFile().text.slice(node.parent.end),
          )),
  );
  const words = code
    .filter(ts.isStringLiteralLike)
    .filter(isCompared)
    .map(({ text }) => text);
  const [yes, no] = [
    ["true", "1", "yes", "on"],
    ["false", "0", "no", "off"],
  ].map((known) => known.find((word) => words.includes(word)));
  if (takesBoolean || words.includes("boolean") || !(yes ?? no))
    return undefined;
  return { yes: yes ?? "true", no: no ?? "false" };
}

/** Whether an expression is the field's whole value, and neither an item nor another field. */
function isInput(node: ts.Expression | undefined): boolean {
  if (!node) return false;
  const isInItemCallback = ts.findAncestor(
    node,
    (each) =>
      ts.isFunctionLike(each) &&
      ts.isCallExpression(each.parent) &&
      /\.(map|flatMap|filter|forEach|reduce)$/.test(
        each.parent.expression.getText(),
      ),
  );
  const bare = node
    .getText()
    .replace(
      /\??\.(trim|toString|to\w+Case)\(\)|\bString\(|\sas\s\w+|[()!\s]/g,
      "",
    );
  return !isInItemCallback && /^\w+(\.value|\[\w+\])?$/.test(bare);
}
