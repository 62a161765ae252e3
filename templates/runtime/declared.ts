type Literals<T, Base> =
  T extends `${infer Value extends Base & (number | boolean)}` ? Value : Base;

/** `T` with brands and enums replaced by the plain values that they stand for. */
type Plain<T> = T extends string
  ? T extends object
    ? string
    : `${T}`
  : T extends number
    ? T extends object
      ? number
      : Literals<`${T}`, number>
    : T extends boolean | bigint
      ? T extends object
        ? T extends boolean
          ? boolean
          : bigint
        : T
      : T extends Date | Uint8Array
        ? T
        : T extends ReadonlyMap<unknown, infer Value>
          ? ReadonlyMap<string, Plain<Value>>
          : T extends ReadonlySet<infer Item>
            ? ReadonlySet<Plain<Item>>
            : T extends (...args: never) => unknown
              ? T
              : T extends readonly unknown[]
                ? { [K in keyof T]: Plain<T[K]> }
                : T extends object
                  ? { [K in keyof T as Exclude<K, symbol>]: Plain<T[K]> }
                  : T;

/**
 * Gives a decoded value the parameter's own type, which holds a brand or an
 * enum. Unlike a cast, this stops compiling when the two drift apart.
 */
export function declared<T>(value: NoInfer<Plain<T>>): T {
  return value as T;
}
