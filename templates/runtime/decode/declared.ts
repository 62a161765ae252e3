import type { Decode } from "./decoder.js";

/** A `Record` over anything wider than literals has no required key. */
type IsLiteral<T extends PropertyKey> =
  Record<never, never> extends Record<T, 0> ? false : true;

type PlainScalar<T> = T extends string
  ? IsLiteral<T> extends true
    ? `${T}`
    : string
  : T extends number
    ? `${T}` extends `${infer Value extends number}`
      ? IsLiteral<T> extends true
        ? Value
        : number
      : number
    : T extends bigint
      ? bigint
      : boolean;

type PlainList<T extends readonly unknown[]> = keyof T &
  `${number}` extends never
  ? readonly Plain<T[number]>[]
  : { [K in keyof T]: Plain<T[K]> };

type Brand = symbol | `${"_" | "__"}${"brand" | "flavor" | "nominal"}${string}`;

/** `T` with brands, enums and patterns widened to the values that they stand for. */
type Plain<T> = T extends string | number | bigint | boolean
  ? PlainScalar<T>
  : T extends Date
    ? Date
    : T extends Uint8Array | ((...args: never) => unknown)
      ? T
      : T extends ReadonlyMap<unknown, infer Value>
        ? ReadonlyMap<string, Plain<Value>>
        : T extends ReadonlySet<infer Item>
          ? ReadonlySet<Plain<Item>>
          : T extends readonly unknown[]
            ? PlainList<T>
            : T extends object
              ? { [K in keyof T as Exclude<K, Brand>]: Plain<T[K]> }
              : T;

/**
 * Gives a decoder the function's own type, which holds a brand or an enum.
 * Unlike a cast, this stops compiling when the two drift apart.
 */
export function declared<T>(decode: Decode<Plain<T>>): Decode<T> {
  return decode as Decode<T>;
}
