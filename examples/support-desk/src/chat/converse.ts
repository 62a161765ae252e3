import { stdout } from "node:process";
import { inspect } from "node:util";
import type { DispatchOptions, ToolEvent } from "../generated/tools/index.js";
import type { Assistant } from "./assistants.js";
import type { User } from "./users.js";

/** Carries on until the user leaves. */
export async function converse(
  assistant: Assistant,
  user: User,
  desk: DispatchOptions,
) {
  for (;;) {
    const question = await user.ask("\nYou: ");
    if (question === undefined) return;
    if (!question.trim()) continue;
    const { stop } = await assistant(question, {
      ...desk,
      signal: user.signal,
      onEvent: show,
      // A label is for display. What gets approved is the parsed arguments.
      async approve(call) {
        const args = inspect(call.arguments, { breakLength: Infinity });
        const answer = await user.ask(`  Allow ${call.name} ${args}? [y/N] `);
        return /^y(es)?$/i.test(answer?.trim() ?? "");
      },
    });
    endLine();
    if (stop !== "end") console.log(`(stopped: ${stop})`);
  }
}

let isLineOpen = false;

function endLine() {
  if (isLineOpen) stdout.write("\n");
  isLineOpen = false;
}

/** Draws over the current line, cut so that it cannot wrap. */
function redraw(line: string) {
  stdout.write(`\r\x1b[K${line.slice(0, stdout.columns - 1)}`);
}

function show(event: ToolEvent) {
  if (event.type === "reasoning") return;
  if (event.type === "text") {
    stdout.write(event.text);
    isLineOpen = true;
    return;
  }
  endLine();
  if (event.type === "result") {
    const { name, result } = event;
    console.log(result.ok ? `  ✓ ${name}` : `  ✗ ${result.error.message}`);
  } else if (event.type === "call_end") {
    if (stdout.isTTY) redraw("");
    console.log(`  · ${event.label}`);
  } else if (stdout.isTTY && event.type !== "call_run") {
    redraw(`  · ${event.label}`);
  }
}
