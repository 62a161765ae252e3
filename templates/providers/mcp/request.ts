// One view of the request that the SDK hands to a handler, v2 or v1.
import { isObject } from "../../runtime/decode/decoder.js";
import type { Signal } from "../../runtime/decode/platform.js";

/** What `context`, `only` and the like are given when they are functions. */
export interface McpRequest {
  /** What the server's own authentication found. */
  authInfo:
    | {
        token: string;
        clientId: string;
        scopes: string[];
        extra?: Record<string, unknown> | undefined;
      }
    | undefined;
  sessionId: string | undefined;
  /** An HTTP header, whatever its letter case. */
  header(name: string): string | undefined;
  /** The request's `_meta`, which the client wrote. */
  meta: Record<string, unknown> | undefined;
  signal: Signal;
}

export type Capabilities = { elicitation?: { form?: object; url?: object } };
export type Elicited = { action?: string };
type Notify = (notification: object) => Promise<void>;

export interface SdkRequest {
  sessionId?: string;
  // v2:
  mcpReq?: {
    signal: Signal;
    _meta?: McpRequest["meta"];
    notify: Notify;
    envelope?: { "io.modelcontextprotocol/clientCapabilities"?: Capabilities };
    inputResponses?: { approval?: Elicited };
  };
  http?: {
    authInfo?: McpRequest["authInfo"];
    req?: { headers: { get(name: string): string | null } };
  };
  // v1:
  requestId: string | number;
  signal: Signal;
  _meta?: McpRequest["meta"];
  sendNotification: Notify;
  authInfo?: McpRequest["authInfo"];
  requestInfo?: { headers: Record<string, string | string[] | undefined> };
}

export function toRequest(sdk: SdkRequest): McpRequest {
  const { http, requestInfo, sessionId } = sdk;
  const { signal, _meta: meta } = sdk.mcpReq ?? sdk;
  const header = (name: string) =>
    http?.req?.headers.get(name) ??
    requestInfo?.headers[name.toLowerCase()]?.toString();
  const authInfo = http?.authInfo ?? sdk.authInfo;
  return { ...sdk, authInfo, sessionId, header, meta, signal };
}

export function isOverHttp({ http, requestInfo }: SdkRequest): boolean {
  return !!(http?.req ?? requestInfo);
}

/** HTTP without sessions has a server for each request, so only this tells clients apart. */
export function credentialOf({ authInfo, header }: McpRequest): string {
  const sent = ["authorization", "x-api-key", "cookie"].map(header);
  return authInfo?.token ?? sent.find(Boolean) ?? "";
}

/** Turns what a tool yields into notifications, if the client asked for them. */
export function progressSender(sdk: SdkRequest): {
  send(value: unknown): void;
  sent(): Promise<unknown>;
} {
  const progressToken = (sdk.mcpReq ?? sdk)._meta?.["progressToken"];
  const notify = sdk.mcpReq?.notify ?? sdk.sendNotification;
  let sending: Promise<unknown> = Promise.resolve();
  let last: number | undefined;
  const send = (value: unknown) => {
    if (progressToken === undefined) return;
    const { progress, total, message } = isObject(value)
      ? value
      : ({} as never);
    // The protocol requires a number that grows.
    const counts = typeof progress === "number" && progress > (last ?? -1);
    const words = typeof message === "string" ? message : value;
    const params = {
      progressToken,
      progress: (last = counts ? progress : (last ?? 0) + 1),
      ...(typeof total === "number" && { total }),
      message: typeof words === "string" ? words : JSON.stringify(words),
    };
    sending = sending
      .then(() => notify({ method: "notifications/progress", params }))
      .catch(() => undefined);
  };
  return { send, sent: () => sending };
}
