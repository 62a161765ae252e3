import { dispatchAll } from "./generated/tools/index.js";
import { formatResults, tools } from "./generated/tools/openai.js";

console.log("The model is offered:", JSON.stringify(tools, null, 2));

// Two calls as a model might send them. The second asks for too many days.
const results = await dispatchAll([
  { id: "1", name: "get_forecast", arguments: '{"city":"Oslo","days":2}' },
  { id: "2", name: "get_forecast", arguments: '{"city":"Oslo","days":9}' },
]);

console.log("The model is answered:", formatResults(results));
