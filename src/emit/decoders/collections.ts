import { tupleKeys } from "../../model/forms.js";
import { pascalCase } from "../../model/names.js";
import type {
  ArrayShape,
  RecordShape,
  Shape,
  TupleShape,
} from "../../model/shape.js";
import { block } from "../print/code.js";
import { constraintChecks } from "./constraint-checks.js";
import type { DecoderWriter } from "./writer.js";

export function arrayBody(
  writer: DecoderWriter,
  shape: ArrayShape,
  place: string,
): string[] {
  const item = writer.call(shape.items, "raw[i]", "i", `${place}Item`);
  const type = writer.types.reference(shape.items);
  const fill = [
    `const value = d.listFor<${type}>(raw);`,
    `for (let i = 0; i < raw.length && !d.stopped; i++) ${block([`const item = ${item};`, "if (!d.inPlace) value[i] = item;"])}`,
  ];
  const result = shape.set ? "d.converted(new Set(value))" : "value";
  return listBody(
    writer,
    shape,
    place,
    "d.openArray(input, key)",
    fill,
    result,
  );
}

export function tupleBody(
  writer: DecoderWriter,
  shape: TupleShape,
  own: Shape,
  place: string,
): string[] {
  const { elements, rest } = shape;
  const least = elements.filter(({ optional }) => !optional).length;
  const keys = tupleKeys(shape);
  const calls = elements.map((element, i) =>
    writer.plainCall(
      element.shape,
      `raw[${i}]`,
      String(i),
      place + pascalCase(element.label ?? `Item${i}`),
    ),
  );
  const bounds = `${least}, ${rest ? "Infinity" : elements.length}${keys ? `, ${writer.list(`${place}Keys`, keys)}` : ""}`;
  const fill = [
    `const value: ${writer.types.reference(own)} = [${calls.slice(0, least).join(", ")}];`,
    ...calls
      .slice(least)
      .map(
        (call, i) =>
          `if (raw.length > ${least + i}) value[${least + i}] = ${call};`,
      ),
  ];
  if (rest)
    fill.push(
      `for (let i = ${elements.length}; i < raw.length && !d.stopped; i++) ${block([`value[i] = ${writer.call(rest, "raw[i]", "i", `${place}Rest`)};`])}`,
    );
  const open = `${writer.imports.use("openTuple")}(input, d, key, ${bounds})`;
  return listBody(writer, shape, place, open, fill, "value");
}

/** The length is checked first, so that no item of too long a list costs work. */
function listBody(
  writer: DecoderWriter,
  shape: Shape,
  place: string,
  open: string,
  fill: string[],
  result: string,
): string[] {
  const { uniqueItems, ...lengths } = shape.constraints ?? {};
  const checks = constraintChecks(
    writer,
    uniqueItems && { uniqueItems },
    place,
  );
  return [
    `const raw = ${open};`,
    `if (raw === undefined) return ${writer.imports.use("INVALID")};`,
    ...constraintChecks(writer, lengths, place, "raw", "refuseLength"),
    ...fill,
    ...(checks.length > 0
      ? ["d.close(value);", ...checks, `return ${result};`]
      : [`return d.close(${result});`]),
  ];
}

export function recordBody(
  writer: DecoderWriter,
  { keys, values, map }: RecordShape,
  place: string,
): string[] {
  const isAnyKey = keys.kind === "string" && !keys.constraints;
  const key = isAnyKey ? "undefined" : writer.functionFor(keys, `${place}Key`);
  const value = writer.functionFor(values, `${place}Value`);
  return [
    `return ${writer.imports.use("entries")}(input, d, key, ${key}, ${value}${map ? ", true" : ""});`,
  ];
}
