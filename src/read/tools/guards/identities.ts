// Who is asking must never become the model's to say by accident.
import { ts } from "ts-morph";
import { boundOf, membersOf, type ReadContext } from "../../read-context.js";
import type { SignatureParameter } from "../signature-parameters.js";

const CONTEXT_NAME = /^_?(ctx|context)$/;

/** Such as `user`, `currentUser`, `auth_context` and `sessionInfo`. */
const IDENTITY_NAME =
  /^(current|auth|authed|authenticated|loggedin|signedin|acting|calling|requesting|session)?(user|principal|session|tenant|auth|authentication|req|request|actor|viewer|caller|requester|identity|claims|jwt|me)(context|ctx|info)?$|^current(account|member|org|organi[sz]ation|team|workspace)$/;

/** By package, the parameter decorators that stand on data which any client may choose. */
const DATA_DECORATORS = new Map([
  ["@nestjs/common", ["Body", "Param", "Query"]],
]);

/** Why a parameter of this name seems to be the program's to supply, if it does. */
export function doubtAboutName(
  { checker }: ReadContext,
  name: string,
  parameter: SignatureParameter,
  hasOthers: boolean,
): string | undefined {
  const isSuspect =
    CONTEXT_NAME.test(name) ||
    (hasOthers && IDENTITY_NAME.test(name.replaceAll("_", "").toLowerCase()));
  const isObject = (type: ts.Type): unknown =>
    type.isIntersection()
      ? type.types.every(isObject)
      : type.flags &
          (ts.TypeFlags.Object |
            ts.TypeFlags.NonPrimitive |
            ts.TypeFlags.Unknown |
            ts.TypeFlags.Any) && !checker.isArrayType(type);
  return isSuspect && membersOf(boundOf(parameter.type())).some(isObject)
    ? "looks like something that your code supplies"
    : undefined;
}

/** A framework fills or checks a decorated parameter, and no framework takes part in a tool's call. */
export function doubtAboutDecorators(
  context: ReadContext,
  { own }: SignatureParameter,
): string | undefined {
  const decorators = (own && ts.getDecorators(own)) ?? [];
  const unknown = decorators.find((each) => !marksData(context, each));
  if (unknown)
    return `has the decorator \`${unknown.getText()}\` (which does not run for a tool)`;
  // A route's guard may be all that keeps one tenant from naming another in the path.
  const isGuarded = (node: ts.Node) =>
    ts.canHaveDecorators(node) &&
    !!ts
      .getDecorators(node)
      ?.some((each) => /\bUseGuards\(/.test(each.getText()));
  return decorators.length > 0 && ts.findAncestor(own, isGuarded)
    ? "is behind `@UseGuards` (which does not run for a tool)"
    : undefined;
}

function marksData(
  context: ReadContext,
  { expression }: ts.Decorator,
): boolean {
  // Any argument but a key is a pipe, whose checks would be skipped.
  if (
    !ts.isCallExpression(expression) ||
    !expression.arguments.every(ts.isStringLiteralLike)
  )
    return false;
  const imported = context.symbolAt(expression.expression)?.declarations?.[0];
  if (!imported || !ts.isImportSpecifier(imported)) return false;
  const from = imported.parent.parent.parent
    .moduleSpecifier as ts.StringLiteral;
  return !!DATA_DECORATORS.get(from.text)?.includes(
    (imported.propertyName ?? imported.name).text,
  );
}
