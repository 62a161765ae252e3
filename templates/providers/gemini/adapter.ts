// Gemini's generateContent.

import type {
  Adapter,
  Answer,
  Method,
  ObjectSchema,
} from "../../runtime/conversation/adapter.js";
import {
  bindConversation,
  type At,
  type Common,
  type Item,
  type Listener,
  type OrUntyped,
  type RequestOf,
  type SdkMethod,
  type Send,
  type Untyped,
} from "../../runtime/conversation/conversation.js";
import type {
  Outcome,
  RunOptions,
  SearchSetting,
} from "../../runtime/conversation/run-options.js";
import { jsonOf, partText } from "../../runtime/results/text.js";
import {
  defined,
  toolList,
  type Selection,
} from "../../runtime/conversation/selection.js";
import type { NameOrGroup } from "../../runtime/dispatch/needs.js";
import type { ToolFormat } from "../../runtime/dispatch/offer.js";
import type { Toolset, ToolTable } from "../../runtime/dispatch/table.js";
import type { Accumulator, Turn } from "../../runtime/conversation/turn.js";
import { LOCAL, idOf, reader, type Part, type Message } from "./reader.js";

export interface CatalogTool {
  functionDeclarations: {
    name: string;
    description?: string;
    parametersJsonSchema: ObjectSchema;
  }[];
}

/** Only an enum of the same name is assignable to the SDK's. */
declare enum FunctionCallingConfigMode {
  AUTO = "AUTO",
  ANY = "ANY",
  NONE = "NONE",
}

/** Fields of the request's `config`. */
export interface ToolFields {
  tools: CatalogTool[];
  toolConfig?: {
    functionCallingConfig: {
      mode: FunctionCallingConfigMode;
      allowedFunctionNames?: string[];
    };
  };
}

export interface ResultMessage {
  role: "user";
  parts: {
    functionResponse: {
      id?: string;
      name: string;
      response: { output: unknown } | { error: string };
      parts?: { inlineData: { mimeType: string; data: string } }[];
    };
  }[];
}

type Sdk<Generate> = {
  models: { generateContent: Generate; generateContentStream: Generate };
};
type RequestFor<Client> = RequestOf<
  Client,
  At<At<Client, "models">, "generateContent">
>;
type ContentIn<Response> = OrUntyped<
  At<Item<At<Response, "candidates">>, "content">
>;
type Contents<Member> = Member extends unknown
  ? "parts" extends keyof Member
    ? Member
    : never
  : never;

export interface Api<T extends Toolset> extends Common<
  T,
  ToolFields,
  ResultMessage
> {
  parseResponse: <
    Response extends {
      candidates?: readonly unknown[] | undefined;
      promptFeedback?: unknown;
    },
  >(
    response: Response,
  ) => Turn<ContentIn<Response>>;
  createAccumulator: <Event = Untyped>(
    onEvent?: Listener<T>,
  ) => Accumulator<Event, ContentIn<Event>>;
  run: <
    Client extends Sdk<SdkMethod> | Send,
    Only extends NameOrGroup<T> = NameOrGroup<T>,
    Name extends keyof T["answers"] = never,
    Search extends SearchSetting = false,
  >(
    options: RunOptions<T, Client, RequestFor<Client>, Only, Name, Search>,
  ) => Promise<
    Outcome<
      T,
      OrUntyped<Contents<Item<At<RequestFor<Client>, "contents">>>>,
      Name,
      Search
    >
  >;
}

interface Request {
  contents?: string | Part | Message | (string | Part | Message)[];
  config?: {
    tools?: { functionDeclarations?: { name?: string }[] }[];
    toolConfig?: { functionCallingConfig?: { mode?: string } };
    cachedContent?: string;
  };
}

const MODES = { auto: "AUTO", required: "ANY", none: "NONE" };

const FORMAT: ToolFormat<{ name?: string }> = {
  nameOf: ({ name }) => name,
  envelope: ({ heading, schema }) => ({
    ...heading,
    parametersJsonSchema: schema,
  }),
};

export function bind<T extends Toolset>(
  table: ToolTable,
  catalog: CatalogTool[],
): Api<T> {
  const declarations = catalog.flatMap((tool) => tool.functionDeclarations);

  function toolFields(selection: Selection, { config = {} }: Request) {
    // A cache holds its own tools, and a request that repeats them is refused.
    if (config.cachedContent) return {};
    const own = config.tools ?? [];
    const ownFunctions = own.flatMap((tool) => tool.functionDeclarations ?? []);
    // Copies, because the SDK rewrites the request's own declarations in place.
    const functionDeclarations = toolList(
      selection,
      declarations,
      ownFunctions,
      FORMAT,
    ).map((declaration) => ({ ...declaration }));
    const tools = own
      .map((tool) =>
        tool.functionDeclarations
          ? defined({ ...tool, functionDeclarations: undefined })
          : tool,
      )
      .filter((tool) => Object.keys(tool).length > 0);
    const some = functionDeclarations.length > 0 || undefined;
    const hasBuiltIns = tools.length > 0;
    if (some) tools.push({ functionDeclarations });
    const toolConfig = defined({
      ...config.toolConfig,
      functionCallingConfig:
        some &&
        callingConfig(
          selection,
          config.toolConfig?.functionCallingConfig,
          hasBuiltIns,
        ),
    });
    return {
      tools: tools.length > 0 ? tools : undefined,
      toolConfig: Object.keys(toolConfig).length > 0 ? toolConfig : undefined,
    };
  }

  const adapter: Adapter<Request, Message> = {
    catalog: declarations,
    history({ contents = [] }) {
      const list = [contents].flat();
      if (list.every((item) => typeof item === "object" && "parts" in item))
        return list as Message[];
      const parts = list.map((part) =>
        typeof part === "string" ? { text: part } : (part as Part),
      );
      return [{ role: "user", parts }];
    },
    scan({ role, parts = [] }, position) {
      const calls = parts
        .flatMap((part) => part.functionCall ?? [])
        .map((call, at) => ({
          id: idOf(call, position, at),
          name: call.name ?? "",
          arguments: call.args,
        }));
      const prompt =
        role !== "model" && !parts.some((part) => part.functionResponse);
      return { prompt, settles: "all", calls };
    },
    ownTools: ({ config }) =>
      config?.tools
        ?.flatMap((tool) => tool.functionDeclarations ?? [])
        .map(FORMAT.nameOf),
    toolFields,
    body: (request, { selection, messages, token }) =>
      defined({
        ...request,
        contents: messages,
        config: defined({
          ...request.config,
          ...toolFields(selection, request),
          ...(token && { continuationToken: token }),
        }),
        stream: undefined,
      }),
    clientKey: "models",
    send({ models }: Sdk<Method>, body: Request, { stream, signal }) {
      const config = { ...body.config, ...(signal && { abortSignal: signal }) };
      return models[stream ? "generateContentStream" : "generateContent"]({
        ...body,
        config,
      });
    },
    reader,
    answer: (results) => [{ role: "user", parts: results.map(responsePart) }],
  };
  return bindConversation(adapter, table);
}

function callingConfig(
  { choice, relaxed }: Selection,
  own: { mode?: string } | undefined,
  hasBuiltIns: boolean,
) {
  const chosen =
    choice ?? (relaxed && own?.mode === "ANY" ? "auto" : undefined);
  if (!chosen || (chosen === "auto" && /AUTO|VALIDATED/.test(own?.mode ?? "")))
    return own;
  const named = typeof chosen === "object";
  // AUTO is refused beside built-in tools, and no mode means the same.
  const isUnsaid = chosen === "auto" && (relaxed || hasBuiltIns);
  const config = defined({
    ...own,
    mode: named ? "ANY" : isUnsaid ? undefined : MODES[chosen],
    allowedFunctionNames: named ? [chosen.name] : undefined,
  });
  return Object.keys(config).length > 0 ? config : undefined;
}

function responsePart(answer: Answer): ResultMessage["parts"][number] {
  const { id, name, ok, text, parts } = answer;
  const media = (parts ?? []).flatMap((part) =>
    "data" in part
      ? { inlineData: { mimeType: part.mediaType, data: part.data } }
      : [],
  );
  // Gemini reads a `$ref` key as a reference to media.
  let output = text.includes('"$ref":') ? text : jsonOf(answer);
  if (parts && media.length > 0) {
    const words = parts.flatMap((part) =>
      "data" in part ? [] : partText(part),
    );
    output = words.join("\n\n") || "See the attachment.";
  }
  return {
    functionResponse: {
      ...(!id.startsWith(LOCAL) && { id }),
      name,
      response: ok ? { output } : { error: text },
      ...(media.length > 0 && { parts: media }),
    },
  };
}
