import type { ProjectFlags } from "../../config.js";
import { hasErrors } from "../../model/diagnostic.js";
import type { ProviderId } from "../../providers/index.js";
import { inspect } from "../inspect.js";

export async function catalog(
  provider: ProviderId,
  flags: ProjectFlags,
): Promise<number> {
  const { diagnostics, catalogs } = await inspect({
    ...flags,
    providers: [provider],
  });
  if (hasErrors(diagnostics)) return 1;
  console.log(JSON.stringify(catalogs.get(provider)!.tools, null, 2));
  return 0;
}
