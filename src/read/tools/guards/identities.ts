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
  const unknown =
    own && ts.getDecorators(own)?.find((each) => !marksData(context, each));
  return (
    unknown &&
    `has the decorator \`${unknown.getText()}\` (which does not run for a tool)`
  );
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
