// What every JavaScript runtime has but `lib: ["es2020"]` does not declare.
// Where the project has the DOM's or Node's types, these resolve to them.

interface PlainSignal {
  readonly aborted: boolean;
  readonly reason: unknown;
  addEventListener(type: "abort", listener: () => void): void;
  removeEventListener(type: "abort", listener: () => void): void;
}

export type Signal = typeof globalThis extends {
  AbortSignal: { prototype: infer Declared };
}
  ? Declared
  : PlainSignal;

export type Url = typeof globalThis extends {
  URL: new (url: string) => infer Declared;
}
  ? Declared
  : { readonly href: string };

interface Platform {
  AbortController: new () => { signal: Signal; abort(reason?: unknown): void };
  URL: new (url: string) => Url;
  TextEncoder: new () => {
    encode(text: string): Uint8Array;
    encodeInto(text: string, bytes: Uint8Array): { written: number };
  };
  TextDecoder: new () => { decode(bytes: Uint8Array): string };
  setTimeout(callback: () => void, milliseconds: number): unknown;
  clearTimeout(timer: unknown): void;
  atob(base64: string): string;
  btoa(binary: string): string;
}

export const platform = globalThis as unknown as Platform;
