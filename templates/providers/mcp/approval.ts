// Asks the client's user about an `@approval` call, through elicitation.
import type { AnyTools, ParsedCall } from "../../runtime/dispatch/options.js";
import { showArguments } from "../../runtime/dispatch/shown-arguments.js";
import type { Capabilities, Elicited, SdkRequest } from "./request.js";

/** As much of the SDK's `Server` as asking takes. */
export interface Asking {
  getClientCapabilities(): Capabilities | undefined;
  elicitInput(params: object, options: object): Promise<Elicited>;
}

/** A person is answering, so the SDK's one minute is too short. */
const APPROVAL_TIMEOUT = 600_000;

/** v2 asks by returning `input_required`, which the SDK adapts to older clients. */
export function asksByResult(server: Asking, { mcpReq }: SdkRequest): boolean {
  if (!mcpReq || mcpReq.inputResponses?.approval) return false;
  const { elicitation } =
    mcpReq.envelope?.["io.modelcontextprotocol/clientCapabilities"] ??
    server.getClientCapabilities() ??
    {};
  // A client that names no mode takes forms.
  return !!elicitation && (!!elicitation.form || !elicitation.url);
}

export function inputRequired(call: ParsedCall<AnyTools>): object {
  const approval = { method: "elicitation/create", params: form(call) };
  return { resultType: "input_required", inputRequests: { approval } };
}

export async function askClient(
  server: Asking,
  { mcpReq, requestId, signal }: SdkRequest,
  call: ParsedCall<AnyTools>,
): Promise<boolean> {
  const reply = mcpReq
    ? mcpReq.inputResponses?.approval
    : await server.elicitInput(form(call), {
        relatedRequestId: requestId,
        signal,
        timeout: APPROVAL_TIMEOUT,
      });
  return reply?.action === "accept";
}

/** A form with no fields: accepting it is the approval. */
function form(call: ParsedCall<AnyTools>): object {
  const shown = JSON.stringify(showArguments(call.arguments), null, 2);
  return {
    mode: "form",
    message: `Allow ${call.name} to run with these arguments?\n${shown}`,
    requestedSchema: { type: "object", properties: {} },
  };
}
