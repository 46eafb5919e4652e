import { once } from "node:events";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect, onTestFinished, test } from "vitest";
import type { McpConnection } from "./connect.ts";
import { openRelay } from "./relay.ts";

/** Gives a way to connect clients of 2025-11-25. */
async function relayOf(server: Pick<McpConnection, "tools" | "call">): Promise<() => Promise<Client>> {
  const relay = await openRelay([{ ...server, name: "far", hasFailed: () => false, async close() {} }]);
  onTestFinished(relay.close);
  return async () => {
    const client = new Client({ name: "agent", version: "0" });
    const requestInit = { headers: { Authorization: `Bearer ${relay.token}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(relay.urlOf("far")), { requestInit }));
    onTestFinished(() => client.close());
    return client;
  };
}

test("a result that is a list reaches an older client in the shape that it was promised", async () => {
  const connect = await relayOf({
    tools: [{ name: "list", inputSchema: { type: "object" }, outputSchema: { type: "array" } }],
    call: async () => ({ content: [], structuredContent: [1, 2] }),
  });
  const client = await connect();
  await client.listTools();
  expect(await client.callTool({ name: "list" })).toMatchObject({ structuredContent: { result: [1, 2] } });
});

test("an older client's cancellation ends its own call, and no other's with the same id", async () => {
  const signals = new Map<string, AbortSignal>();
  const connect = await relayOf({
    tools: [],
    async call(tool, _, signal) {
      signals.set(tool, signal);
      await once(signal, "abort");
      return { content: [] };
    },
  });
  const cancel = new AbortController();
  (await connect()).callTool({ name: "one" }, undefined, { signal: cancel.signal }).catch(() => {});
  await expect.poll(() => signals.size).toBe(1);
  (await connect()).callTool({ name: "other" }).catch(() => {});
  await expect.poll(() => signals.size).toBe(2);

  cancel.abort();
  await expect.poll(() => [...signals.values()].map(({ aborted }) => aborted)).toEqual([true, false]);
});
