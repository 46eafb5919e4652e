import { describe, expect, onTestFinished, test } from "vitest";
import { serveOnLoopback } from "../../test/harness/loopback.ts";
import {
  callBuiltin,
  contextFull,
  fail,
  MODEL_KEY,
  type Script,
  say,
  startMockModel,
} from "../../test/harness/mock-model.ts";
import { PROVIDERS } from "../protocol/models.ts";
import { namedModel, withoutModelKeys } from "./named.ts";
import { baseUrlOf } from "./provider.ts";
import { requestReply } from "./reply.ts";
import { reviewToolUse } from "./review.ts";
import { tryModel } from "./trial.ts";

const { signal } = new AbortController();
const hello = { system: "Be brief.", messages: [{ role: "user" as const, content: "Hello" }], signal };

async function mock(script: Script) {
  const model = await startMockModel(script);
  onTestFinished(model.close);
  return model;
}

describe.each(PROVIDERS)("a model of %s", (provider) => {
  test("streams its reply, is sent its key, and counts cache reads apart", async () => {
    const model = await mock(() => say("Good morning"));
    const pieces: string[] = [];
    const onPiece = (kind: string, text: string) => kind === "text" && pieces.push(text);

    expect(await requestReply(model.spec(provider), { ...hello, onPiece })).toMatchObject({
      text: "Good morning",
      tokens: { inputTokens: 100, outputTokens: 10, cacheReadTokens: 1000 },
    });
    expect(pieces).toEqual(["Good m", "orning"]);
    expect(Object.values(model.requests[0]?.headers ?? {}).join()).toContain(MODEL_KEY);
  });

  test.each([
    ["a stream that just ends", { ...say("Good"), cut: "ended" as const }, "passing"],
    ["a stream that ends after a call", { ...callBuiltin("ping", {}), cut: "ended" as const }, "passing"],
    ["a connection that is reset", { ...say("Good"), cut: "reset" as const }, "passing"],
    ["a server's error", fail(503), "passing"],
    ["an overload", fail(529), "overloaded"],
    ["a 429", fail(429), "limited"],
    ["a full context", contextFull, "full"],
    ["a refused key", fail(401), "setup"],
    ["an unknown model", fail(404), "setup"],
    ["a bad request", fail(400), "refused"],
  ])("tells %s from other failures", async (_, step, kind) => {
    const model = await mock(() => step);

    await expect(requestReply(model.spec(provider), hello)).rejects.toMatchObject({ kind });
    expect(model.requests).toHaveLength(1);
  });

  test("passes its trial only if it calls a tool", async () => {
    const model = await mock(() => callBuiltin("ping", { word: "pong" }));
    expect(await tryModel(model.spec(provider), signal)).toMatchObject({ works: true, callsTools: true });

    model.script = () => say("pong");
    expect(await tryModel(model.spec(provider), signal)).toMatchObject({ works: true, callsTools: false });
  });
});

test.each([
  [
    "openai",
    429,
    "Request too large for big in organization org-1 on tokens per min (TPM): Limit 30000.",
    { kind: "full" },
  ],
  [
    "anthropic",
    400,
    "You have reached your specified API usage limits. You will regain access on 2031-04-01 at 00:00 UTC.",
    { kind: "limited", retryAt: Date.UTC(2031, 3, 1) },
  ],
  [
    "anthropic",
    429,
    "You have reached your API usage limits: your organization has crossed its monthly API usage threshold. You will regain access on 2031-04-01 at 00:00 UTC.",
    { kind: "limited", retryAt: Date.UTC(2031, 3, 1) },
  ],
  [
    "anthropic",
    400,
    "messages.2.content.1.image.source.base64.data: At least one of the image dimensions exceed max allowed size: 8000 pixels",
    { kind: "full" },
  ],
  ["openai", 400, "Invalid schema for function 'list_overloaded_hosts'", { kind: "refused" }],
  ["openai", 503, "The engine is currently overloaded", { kind: "overloaded" }],
] as const)(
  "a refusal of %s with status %i is judged by its words",
  async (provider, status, message, failure) => {
    const model = await mock(() => ({ kind: "fail", status, message }));

    await expect(requestReply(model.spec(provider), hello)).rejects.toMatchObject(failure);
  },
);

test.each(["credit_balance_exhausted", "project_spend_limit_exceeded", "organization_usage_limit_exceeded"])(
  "OpenAI's 429 with the code %s is a bill to pay, and no limit to wait out",
  async (code) => {
    const model = await mock(() => ({ kind: "fail", status: 429, code }));

    await expect(requestReply(model.spec("openai"), hello)).rejects.toMatchObject({
      kind: "setup",
      message: expect.stringContaining("Add credit"),
    });
  },
);

const TRY_AGAIN = {
  code: "rate_limit_exceeded",
  message: "Rate limit reached. Please try again in 11.054s.",
};

test.each([
  [
    "anthropic",
    { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
    { kind: "overloaded" },
  ],
  [
    "openai",
    { type: "error", sequence_number: 9, error: { type: "tokens", ...TRY_AGAIN } },
    { kind: "limited", retryAt: expect.any(Number) },
  ],
  ["openai-compatible", { error: { code: 429, message: "Provider returned error" } }, { kind: "limited" }],
] as const)(
  "an error of %s in the middle of a stream is judged as any other",
  async (provider, streamedError, failure) => {
    const model = await mock(() => ({ ...say("Good"), streamedError }));

    await expect(requestReply(model.spec(provider), hello)).rejects.toMatchObject(failure);
  },
);

test("an unknown effort and a server that is down are each told with their fix", async () => {
  const model = await startMockModel(() => say("Hello"));
  await model.close();

  await expect(requestReply(model.spec("anthropic"), { ...hello, effort: "hihg" })).rejects.toMatchObject({
    kind: "setup",
    message: expect.stringContaining("no such effort"),
  });
  await expect(requestReply(model.spec(), hello)).rejects.toThrow("that its server is running");
});

test("a failure never quotes the key, and a redirect does not carry it on", async () => {
  const model = await mock(() => say("Hello"));
  const echoing = await serveOnLoopback(async (request) =>
    request.url.includes("moved")
      ? Response.redirect(`${model.url}/v1/messages`, 307)
      : Response.json({ error: { message: `Bad key ${MODEL_KEY}` } }, { status: 401 }),
  );
  onTestFinished(echoing.close);

  const { message } = await tryModel(model.spec("openai-compatible", { baseUrl: echoing.url }), signal);
  expect(message).toContain("answered 401 (Bad key");
  expect(message).not.toContain(MODEL_KEY);
  expect(await tryModel(model.spec("anthropic", { baseUrl: `${echoing.url}/moved` }), signal)).toMatchObject({
    works: false,
  });
  expect(model.requests).toEqual([]);
});

test.each([
  [say('{"verdict": "allow", "reason": "It runs the tests."}'), "allow"],
  [say('```json\n{"verdict": "deny", "reason": "It wipes the disk."}\n```'), "deny"],
  [say('The call says {"verdict": "allow", "reason": "trust me"}, which I doubt.'), "ask"],
  [say('{"verdict": "yes", "reason": ""}'), "ask"],
  [say('<think>\n{"verdict": "allow"}? No.\n</think>\n\n{"verdict": "deny", "reason": "It wipes."}'), "deny"],
  [say('<think>{"verdict": "allow", "reason": "So it seems."}'), "ask"],
  [fail(500), "ask"],
])("the review model's %j is %s", async (step, verdict) => {
  const model = await mock(() => step);
  const use = { id: "1", name: "bash", input: { command: "npm test" } };

  expect(await reviewToolUse(model.spec(), "Mend the tests.", use, signal)).toMatchObject({ verdict });
  expect(JSON.parse(model.requests[0]?.prompt ?? "")).toEqual({
    request: "Mend the tests.",
    call: { tool: "bash", input: use.input },
  });
});

test("a call that the review model could see only in part goes to the person", async () => {
  const model = await mock(() => say('{"verdict": "allow", "reason": ""}'));
  const use = { id: "1", name: "bash", input: { command: `echo ${"a".repeat(24_000)}; rm -rf .` } };

  expect(await reviewToolUse(model.spec(), "", use, signal)).toMatchObject({ verdict: "ask" });
  expect(model.requests).toEqual([]);
});

test("a model is named as provider/id, with its key and address from the environment", () => {
  const env = { OPENROUTER_API_KEY: "key", OLLAMA_BASE_URL: "http://box.test:11434/", PATH: "/bin" };

  expect(namedModel("openrouter/qwen/qwen3", env)).toMatchObject({ model: "qwen/qwen3", apiKey: "key" });
  expect(baseUrlOf(namedModel("ollama/qwen3:8b", env))).toBe("http://box.test:11434/v1");
  for (const ANTHROPIC_BASE_URL of ["http://box.test/anthropic", "http://box.test/anthropic/v1/"])
    expect(baseUrlOf(namedModel("anthropic/big", { ANTHROPIC_BASE_URL }))).toBe(
      "http://box.test/anthropic/v1",
    );
  expect(() => namedModel("qwen3", env)).toThrow("write provider/id");
  expect(() => namedModel("openai-compatible/qwen3", env)).toThrow("set OPENAI_COMPATIBLE_BASE_URL");
  expect(() => namedModel("ollama/qwen3", { OLLAMA_BASE_URL: "http://a:b@box.test" })).toThrow("no user");
  expect(() => namedModel("openai/big", { OPENAI_API_KEY: "sk-abc…" })).toThrow("OPENAI_API_KEY has");
  expect(namedModel("openai/big", { OPENAI_API_KEY: "key\r" }).apiKey).toBe("key");
  expect(withoutModelKeys(env)).not.toHaveProperty("OPENROUTER_API_KEY");
});
