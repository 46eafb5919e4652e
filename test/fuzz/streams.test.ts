import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import acpSchema from "@agentclientprotocol/sdk/schema/v1/schema.unstable.json" with { type: "json" };
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { type JsonSchema, jsonSchemaOf } from "../../src/protocol/json-schema.ts";
import { TurnEnd, Usage } from "../../src/protocol/outcome.ts";
import { denied } from "../../src/protocol/permission.ts";
import { TranscriptEvent } from "../../src/protocol/transcript.ts";
import { talk as talkToAcp } from "../../src/worker/runners/acp/exchange.ts";
import { talk as talkToClaude } from "../../src/worker/runners/claude/exchange.ts";
import { Message } from "../../src/worker/runners/claude/messages.ts";
import { talk as talkToCodex } from "../../src/worker/runners/codex/exchange.ts";
import { Notification, Request } from "../../src/worker/runners/codex/messages.ts";
import type { Listener, Progress, Turn } from "../../src/worker/runners/runner.ts";
import type { ConfinedProcess } from "../../src/worker/sandbox/confinement.ts";
import { freshFolder } from "../harness/supplies.ts";
import { type Draw, drawing, fitting, SEEDS, spoilt, TRIES } from "./values.ts";

const KNOWN: Record<string, string[]> = {
  threadId: ["thread"],
  id: ["item"],
  itemId: ["item"],
  method: ["item/commandExecution/requestApproval", "item/fileChange/requestApproval"],
  status: ["completed", "rejected"],
};

const RUNNERS = [
  {
    name: "Claude Code",
    messages: Message,
    talk: (turn: Turn, child: ConfinedProcess, listener: Listener) =>
      talkToClaude(turn, "session", child, listener),
    /** Its reply while the turn is opened. It has none to the prompt. */
    greeting: ({ request_id }: Record<string, string>) =>
      request_id && {
        type: "control_response",
        response: {
          request_id,
          response: { mcpServers: [{ name: "reeve", status: "connected", tools: [1] }] },
        },
      },
  },
  {
    name: "Codex",
    messages: z.union([Notification, Notification, Request]),
    talk: talkToCodex,
    greeting: ({ id, method }: Record<string, string>) =>
      method === "turn/start" ? undefined : { id, result: { thread: { id: "thread" } } },
  },
];

/** A definition of ACP's own schema, with those that it refers to put in their place. */
function acp(name: string): JsonSchema {
  const definitions: Record<string, unknown> = acpSchema.$defs;
  return JSON.parse(JSON.stringify(definitions[name]), (_, node) => {
    if (node?.$ref) return acp(node.$ref.split("/").at(-1));
    if (!node?.allOf) return node;
    const { allOf, properties, required = [] } = node;
    const [base] = allOf;
    return properties
      ? {
          ...base,
          properties: { ...base.properties, ...properties },
          required: [...(base.required ?? []), ...required],
        }
      : base;
  });
}

const ACP_KNOWN: Record<string, string[]> = {
  sessionId: ["session"],
  toolCallId: ["a", "b"],
  currency: ["USD"],
  category: ["mode", "model"],
  value: ["default"],
};

const ACP_REPLIES: Record<string, string> = {
  initialize: "InitializeResponse",
  "session/new": "NewSessionResponse",
  "session/prompt": "PromptResponse",
  "session/set_mode": "SetSessionModeResponse",
  "session/set_config_option": "SetSessionConfigOptionResponse",
};

const INTERNAL_ERROR = -32603;
const HEEDED_UPDATES = /^(agent_|tool_call|plan$|usage)/;

async function freshTurn() {
  const agent = { permissionMode: "edit", env: {}, command: [], model: null, effort: null };
  const spec = { agent, prompt: "Go.", runnerSession: null };
  const confinement = { cwd: await freshFolder(), env: {} };
  const turn = { agent, spec, servers: [], hostEnv: {}, confinement };
  const events: TranscriptEvent[] = [];
  const reports: Progress[] = [];
  const listener: Listener = {
    heard() {},
    progress: (progress) => void reports.push(progress),
    event: async (event) => void events.push(event),
    approve: async () => denied("No."),
  };
  return { turn: turn as unknown as Turn, events, reports, listener };
}

function freshChild() {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const child = { stdin, stdout, stderr: new PassThrough().end(), exited: Promise.resolve({ code: 1 }) };
  return { stdin, stdout, child: child as unknown as ConfinedProcess };
}

/** Every third is spoilt. */
const linesOf = (message: fc.Arbitrary<unknown>, count: number, draw: Draw): string[] =>
  draw(fc.array(message, { minLength: count, maxLength: count })).map((each, at) =>
    JSON.stringify(at % 3 === 2 ? spoilt(each, draw) : each),
  );

function expectFit(end: TurnEnd): void {
  const ended = JSON.stringify(end);
  expect(ended).not.toMatch(/(Type|Range)Error|Cannot (read|destructure|use)|is not (a function|iterable)/);
  TurnEnd.parse(JSON.parse(ended));
}

describe.each(SEEDS)("seed %i", (seed) => {
  test.each(RUNNERS)("whatever $name prints, its turn ends, in terms that the hub takes", async (runner) => {
    const draw = drawing(seed);
    const message = fitting(jsonSchemaOf(runner.messages, "input"), (name) => KNOWN[name] ?? []);
    const { turn, events, listener } = await freshTurn();

    for (let turns = 0; turns < 40 * TRIES; turns++) {
      const { stdin, stdout, child } = freshChild();
      const { end } = runner.talk(turn, child, listener);
      for await (const line of createInterface(stdin)) {
        const reply = runner.greeting(JSON.parse(line));
        if (!reply) break;
        stdout.write(`${JSON.stringify(reply)}\n`);
      }
      stdout.end(
        linesOf(message, 10, draw)
          .join("\n")
          .slice(0, -draw(fc.nat(1)) || undefined),
      );
      expectFit(await end);
    }
    expect(z.array(TranscriptEvent).parse(events).length).toBeGreaterThan(10);
  });

  test("whatever an ACP agent sends, its turn ends, in terms that the hub takes", async () => {
    const draw = drawing(seed);
    const shaped = (schema: JsonSchema) => fitting(schema, (name) => ACP_KNOWN[name] ?? []);
    const replies = new Map(Object.entries(ACP_REPLIES).map(([method, name]) => [method, shaped(acp(name))]));
    const any = acp("SessionUpdate");
    const heeded = any.oneOf?.filter(({ properties }) =>
      HEEDED_UPDATES.test(Object(properties?.sessionUpdate).const),
    );
    const update = fc.oneof(shaped(any), shaped({ oneOf: heeded })).map((update) => ({
      jsonrpc: "2.0",
      method: "session/update",
      params: { sessionId: "session", update },
    }));
    const question = shaped(acp("RequestPermissionRequest")).map((params) => ({
      jsonrpc: "2.0",
      id: "question",
      method: "session/request_permission",
      params,
    }));
    const { turn, events, reports, listener } = await freshTurn();
    // The SDK logs each message that it refuses, and each that broke its handler.
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());

    for (let turns = 0; turns < 16 * TRIES; turns++) {
      const { stdin, stdout, child } = freshChild();
      const { end } = talkToAcp(turn, child, listener);
      void end.then(() => stdin.end());
      // The SDK writes these two as they are, and Node's line reader takes them for line ends.
      const sent = stdin.setEncoding("utf8").map((text) => text.replace(/[\u2028\u2029]/g, " "));
      for await (const line of createInterface(sent)) {
        const { id, method, error } = JSON.parse(line);
        expect(error?.code).not.toBe(INTERNAL_ERROR);
        const reply = replies.get(method);
        if (!reply) continue;
        const whole = { ...Object(draw(reply)), protocolVersion: 1 };
        const result = draw(fc.nat(3)) === 0 ? spoilt(whole, draw) : whole;
        const isLast = method === "session/prompt";
        const before = isLast ? linesOf(fc.oneof(update, update, update, question), 20, draw) : [];
        stdout.write([...before, JSON.stringify({ jsonrpc: "2.0", id, result }), ""].join("\n"));
      }
      stdout.end();
      expectFit(await end);
    }
    expect(z.array(TranscriptEvent).parse(events).length).toBeGreaterThan(10);
    const Report = z.object({ usage: Usage.optional(), contextPercent: z.number().min(0).optional() });
    expect(z.array(Report).parse(reports).length).toBeGreaterThan(10);
    expect(logged.mock.calls.filter(([, about]) => about?.code === INTERNAL_ERROR)).toEqual([]);
  });
});
