import { RunContext, tool } from "@openai/agents-core";
import { meetingEnd } from "./calendar.js";
import { schemas } from "./generated/tools/index.js";

// The framework validates with the schema, so `start` arrives as a Date.
const meetingTool = tool({
  name: "meetingEnd",
  description: "Work out when a meeting ends.",
  parameters: schemas.meetingEnd,
  execute: ({ start, minutes }) => meetingEnd(start, minutes),
});

// An agent would make this call.
const input = '{"start":"2030-01-07T10:00:00Z","minutes":45}';
console.log(await meetingTool.invoke(new RunContext(), input));
