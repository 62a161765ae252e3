import { Session } from "../../session/session.js";
import { watchSession } from "../../session/watch.js";
import { printFailure } from "../report.js";
import { printResult, sessionOptions, type BuildFlags } from "./build.js";

export function watch(flags: BuildFlags): Promise<never> {
  // With the compiler loaded from the start, the first edit is as quick as the rest.
  const session = new Session({ ...sessionOptions(flags), cache: false });
  return watchSession(session, {
    onResult: printResult,
    onError: printFailure,
    onReady: () => console.log("Watching for changes."),
  });
}
