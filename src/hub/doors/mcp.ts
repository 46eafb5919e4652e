import { randomUUID } from "node:crypto";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { PARSE_ERROR, type ProgressToken } from "@modelcontextprotocol/server";
import { isRecord } from "../../protocol/http.ts";
import { REQUEST_ID_HEADER } from "../../protocol/reply.ts";
import { CLIENT_LABEL, stillWaiting, type Tools } from "../../protocol/tool-server.ts";
import { parseJson, readBody } from "./body.ts";
import { bearerToken } from "./credentials.ts";
import { type Door, json, type Porch } from "./exchange.ts";
import { directExtras } from "./mcp-direct.ts";
import { answerMessage } from "./mcp-revisions.ts";
import { openStream, within } from "./sse.ts";
import { toolsFor } from "./tool-list.ts";

const REVISION_HEADER = "MCP-Protocol-Version";

const NOT_JSON = { jsonrpc: "2.0", id: null, error: { code: PARSE_ERROR, message: "The body is not JSON." } };

/** `POST /mcp`: Streamable HTTP, with nothing kept between requests. */
export function mcpDoor(porch: Porch): Door {
  const { hub, call, operationNamed, heartbeatMs } = porch;
  const underWay = new Map<string, AbortController>();

  return async (exchange) => {
    const { req, env } = exchange;
    const hungUp = req.raw.signal;
    const ended = new AbortController();
    hungUp.addEventListener("abort", () => ended.abort());
    const identity = await hub.gate.identify(bearerToken(exchange));
    const message = parseJson(await readBody(env.incoming));
    if (message === undefined) return json(NOT_JSON, 400);

    const { method, params } = isRecord(message) ? message : {};
    const keyOf = (id: unknown): string => `${identity.token} ${req.header(CLIENT_LABEL)} ${typeof id} ${id}`;
    if (method === "notifications/cancelled" && isRecord(params) && typeof params.requestId !== "object") {
      underWay.get(keyOf(params.requestId))?.abort();
    }

    let progressToken: ProgressToken | undefined;
    let startWaiting = (): void => {};
    const waiting = new Promise<void>((resolve) => {
      startWaiting = resolve;
    });
    const tools: Tools = {
      // Calls are nearly all of the requests, and need none of this.
      ...(method !== "tools/call" && directExtras(porch, identity, ended.signal)),
      revision: req.header(REVISION_HEADER),
      list: () => toolsFor(hub.gate, identity.caller),
      call({ name, args, requestId = req.header(REQUEST_ID_HEADER) }, { id, _meta }) {
        progressToken = _meta?.progressToken;
        const operation = operationNamed(name);
        if (operation?.kind === "action" && operation.wait) startWaiting();
        const key = keyOf(id);
        underWay.set(key, ended);
        return call(identity, { name, args, requestId, signal: ended.signal }).finally(() =>
          underWay.delete(key),
        );
      },
    };

    const answering = answerMessage(req.raw, message, tools);
    const answer = await within(heartbeatMs, answering, waiting);
    if (answer) {
      if (method === "initialize") answer.headers.set(CLIENT_LABEL, randomUUID());
      return answer;
    }

    // Clients give up on a plain reply after a minute, but stay with a stream that shows life.
    const stream = openStream(env.outgoing, {
      heartbeatMs,
      signal: hungUp,
      heartbeat: (count) =>
        progressToken === undefined
          ? undefined
          : JSON.stringify({ jsonrpc: "2.0", ...stillWaiting(progressToken, count) }),
    });
    try {
      const text = await (await answering).text();
      if (!ended.signal.aborted) await stream.send(text);
    } finally {
      stream.end();
    }
    return RESPONSE_ALREADY_SENT;
  };
}
