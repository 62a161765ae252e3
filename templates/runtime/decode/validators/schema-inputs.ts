// Decoding where a schema, and not the decoder, has the last word.
import { adopt, findFit, type Attempt } from "../values/attempts.js";
import type { Decode, Decoder } from "../decoder.js";
import { json } from "../values/forms.js";
import { markChoice } from "./validate.js";
import type { Key } from "../wording.js";

/** What cannot be repaired goes on as it was sent, for the schema to coerce. */
export function orAnyJson(
  input: unknown,
  d: Decoder,
  key: Key,
  decode: Decode<unknown>,
): never {
  if (!d.careful || d.stopped || input === undefined || input === null)
    return decode(input, d, key) as never;
  const fit = findFit(input, d, key, [decode]);
  return typeof fit === "object"
    ? adopt(d, fit)
    : (json(input, d, key) as never);
}

/** Members of a union that only their schemas tell apart. Undefined unless several fit. */
export function severalFits(
  input: unknown,
  d: Decoder,
  key: Key,
  members: readonly Decode<unknown>[],
): undefined {
  if (d.stopped) return undefined;
  d.inPlace = false;
  const fits = members
    .map((decode) => findFit(input, d, key, [decode]))
    .filter(
      (fit): fit is Attempt => typeof fit === "object" && !fit.repairCount,
    );
  if (fits.length < 2) return undefined;
  void adopt(d, fits[0]!);
  return markChoice(
    fits.map(({ value }) => value),
    d,
  );
}
