interface Part {
  type: string;
  toolCallId?: string;
  toolName?: string;
  approvalId?: string;
  approved?: boolean;
}

export type SdkMessages = readonly { role: string; content: unknown }[];

/**
 * Whether the history ends by approving this call. That the SDK runs a tool
 * proves nothing: a `toolApproval` setting overrides the tool's own, and one
 * that says nothing about a tool lets it through.
 */
export function isApprovedIn(
  messages: SdkMessages | undefined,
  { id, name }: { id: string; name: string },
): boolean {
  const partsOf = (message: SdkMessages[number] | undefined, role: string) =>
    message?.role === role && Array.isArray(message.content)
      ? (message.content as Part[]).filter(Boolean)
      : [];
  const said = (messages ?? []).flatMap((each) => partsOf(each, "assistant"));
  const last = partsOf(messages?.[messages.length - 1], "tool");
  const about = (type: string) => (part: Part) =>
    part.type === type && part.toolCallId === id;
  // Some providers give a new call the id of one that has its result.
  if (last.some(about("tool-result"))) return false;
  if (said.filter(about("tool-call")).pop()?.toolName !== name) return false;
  const asked = said.filter(about("tool-approval-request"));
  const response = last.find(
    ({ type, approvalId }) =>
      type === "tool-approval-response" &&
      asked.some((request) => request.approvalId === approvalId),
  );
  return response?.approved === true;
}
