// Prisma copies a field's comment to the model's payload type alone. Its input,
// filter and aggregate types declare the field again, under names it derives.
import { ts } from "ts-morph";
import { nameOf } from "../tools/syntax.js";

/** What follows the model's name in `UserCreateInput`, `UserMaxAggregateOutputType` and the like. */
const DERIVED_NAME =
  /^((Unchecked)?(Create|Update)|(Scalar)?Where|OrderBy|GroupBy|(Min|Max|Avg|Sum|Count)(Aggregate|OrderBy)|Select|\w+CompoundUniqueInput$)/;

type Payloads = [model: string, payload: ts.Node][];

const payloadsByFile = new WeakMap<ts.Node, Payloads>();

/** The model's own field that a property of a derived type stands for. */
export function prismaFieldOf(property: ts.Node): ts.Node | undefined {
  if (!ts.isPropertySignature(property)) return undefined;
  const alias = ts.findAncestor(property, ts.isTypeAliasDeclaration);
  if (!alias) return undefined;
  const { text } = alias.name;
  const [, payload] =
    payloadsIn(alias.parent).find(
      ([model]) =>
        text.startsWith(model) && DERIVED_NAME.test(text.slice(model.length)),
    ) ?? [];
  const scalars = payload && propertyIn(payload, "scalars");
  return scalars && propertyIn(scalars, nameOf(property));
}

/** The longest name comes first, so that `UserGroup` is not taken for `User`. */
function payloadsIn(file: ts.Node): Payloads {
  let payloads = payloadsByFile.get(file);
  if (payloads) return payloads;
  const { statements = [] } = file as Partial<ts.SourceFile>;
  payloads = [...statements]
    .flatMap((statement): Payloads => {
      const model = /^\$(\w+)Payload$/.exec(nameOf(statement) ?? "")?.[1];
      return model ? [[model, statement]] : [];
    })
    .sort(([a], [b]) => b.length - a.length);
  payloadsByFile.set(file, payloads);
  return payloads;
}

function propertyIn(
  holder: ts.Node,
  name: string | undefined,
): ts.Node | undefined {
  return ts.forEachChild(holder, (child) => {
    if (!ts.isPropertySignature(child)) return propertyIn(child, name);
    return nameOf(child) === name ? child : undefined;
  });
}
