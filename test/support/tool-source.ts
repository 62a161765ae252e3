export const tool = (code, ...tags) =>
  `/** Does it.\n * @tool\n${tags.map((tag) => ` * ${tag}\n`).join("")} */\n${code}\n`;
