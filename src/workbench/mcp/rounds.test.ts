import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished, test } from "vitest";
import { openRounds, type Run } from "./rounds.ts";

const INFO = { name: "test", version: "0" };

test("a client that comes back without the form is asked again, and is not taken to have said no", async () => {
  const inRounds = openRounds();
  const run: Run = async (elicit) => {
    const filled = await elicit({ message: "Allow?", requestedSchema: { type: "object", properties: {} } });
    return { content: [{ type: "text", text: filled ? "yes" : "no" }] };
  };
  const server = new Server(INFO, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/call", (_, { mcpReq }) => inRounds(run, mcpReq));
  const [near, transport] = InMemoryTransport.createLinkedPair();
  serveStdio(() => server, { transport });
  const client = new Client(INFO, {
    capabilities: { elicitation: {} },
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  });
  await client.connect(near);
  onTestFinished(() => client.close());
  const call = (more: object) =>
    client.request(
      { method: "tools/call", params: { name: "write", ...more } },
      { allowInputRequired: true },
    );

  const first = await call({});
  const { requestState } = first;
  expect(await call({ requestState })).toEqual(first);
  expect(await call({ requestState, inputResponses: { form: { action: "accept" } } })).toMatchObject({
    content: [{ text: "yes" }],
  });
});
