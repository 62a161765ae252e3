import { context, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { expect, test } from "vitest";
import { openShop } from "./shop.js";

const { out } = await openShop();
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

/** The spans of one call, made inside a span of the request, as they end. */
async function spansOf(name, args, options?, extraTool?) {
  const exporter = new InMemorySpanExporter();
  const spanProcessors = [new SimpleSpanProcessor(exporter)];
  const tracer = new BasicTracerProvider({ spanProcessors }).getTracer("shop");
  await tracer.startActiveSpan("request", async (span) => {
    await out.dispatch(
      { id: "c1", name, arguments: args },
      {
        middleware: [out.tracing(tracer, options)],
        extraTools: extraTool && [
          { name, inputSchema: {}, ...extraTool(tracer) },
        ],
      },
    );
    span.end();
  });
  return exporter.getFinishedSpans();
}

test("a span follows the conventions, and holds no content", async () => {
  const [span] = await spansOf("add", { a: 1, b: 2 });
  expect([span.name, span.kind, span.status.code]).toEqual([
    "execute_tool add",
    SpanKind.INTERNAL,
    SpanStatusCode.UNSET,
  ]);
  expect(span.attributes).toEqual({
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "add",
    "gen_ai.tool.type": "function",
    "gen_ai.tool.call.id": "c1",
  });
});

test("it is the request's child, and the parent of the function's spans", async () => {
  const spans = await spansOf("query", {}, {}, (tracer) => ({
    async *run() {
      yield await new Promise(setImmediate);
      tracer.startSpan("select").end();
    },
  }));
  expect(spans.map(({ name }) => name)).toEqual([
    "select",
    "execute_tool query",
    "request",
  ]);
  expect(
    spans.slice(0, 2).map((span) => span.parentSpanContext.spanId),
  ).toEqual(spans.slice(1).map((span) => span.spanContext().spanId));
});

test("captured content has nothing hidden in it", async () => {
  const [span] = await spansOf(
    "pack",
    { count: "1" },
    { captureContent: true },
  );
  expect(span.attributes).toMatchObject({
    "gen_ai.tool.call.arguments": '{"count":1}',
    "gen_ai.tool.call.result": '{"packed":1}',
  });
});

test.each([
  [false, { code: SpanStatusCode.ERROR }],
  [true, { code: SpanStatusCode.ERROR, message: "secret" }],
])("a failure, with captureContent: %s", async (captureContent, status) => {
  const [span] = await spansOf("crash", {}, { captureContent });
  expect([span.attributes["error.type"], span.status]).toEqual([
    "RangeError",
    status,
  ]);
});

test("a timeout ends the span of a function that never does", async () => {
  const hanging = () => ({ timeout: 5, run: () => new Promise(() => {}) });
  const [span] = await spansOf("hang", {}, {}, hanging);
  expect(span.attributes["error.type"]).toBe("TimeoutError");
});
