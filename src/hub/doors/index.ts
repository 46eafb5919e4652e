import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import { isIP } from "node:net";
import { HEARTBEAT_MS, type Health } from "../../protocol/http.ts";
import { VERSION } from "../../protocol/version.ts";
import { HOOKS_PATH } from "../features/routing/index.ts";
import { requestIdOf } from "../gate/admission.ts";
import { refusalOf } from "../gate/refusals.ts";
import type { Hub } from "../hub.ts";
import type { Controls } from "./controls.ts";
import { type Porch, respond } from "./exchange.ts";
import type { Listener } from "./listener.ts";
import { openMetrics } from "./metrics.ts";
import { challengeFor } from "./oauth/resource.ts";
import { routes } from "./routes.ts";
import { guardSite, originsOf } from "./site.ts";

export { type Listener, listen } from "./listener.ts";

/** The label of a call that named no operation, or did not get as far as one. */
const NO_OPERATION = "unknown";

export interface DoorOptions {
  controls?: Controls;
  /** Further names by which the hub is reached, as from workers on its own network. */
  alsoHosts?: readonly string[] | undefined;
  /** Every request comes through a proxy that ends `X-Forwarded-For` with its caller's address. */
  trustProxy?: boolean | undefined;
  heartbeatMs?: number;
}

export interface Doors {
  /** What `/healthz` calls this start of the hub. */
  readonly instance: string;
  /** Ends the event streams and frees the port. Close the hub at the same time, which ends the waits. */
  close(): Promise<void>;
}

export function openDoors(hub: Hub, listener: Listener, options: DoorOptions = {}): Doors {
  const { gate, services, surfaces } = hub;
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const metrics = openMetrics();
  const byName = new Map(surfaces.all.map((operation) => [operation.name, operation]));
  const site = {
    host: listener.host,
    port: listener.port,
    publicUrl: services.publicUrl(),
    alsoHosts: options.alsoHosts,
  };
  const porch: Porch = {
    hub,
    origins: originsOf(site),
    heartbeatMs: options.heartbeatMs ?? HEARTBEAT_MS,
    closing: closing.signal,
    addressOf({ req, env }) {
      const forwarded = options.trustProxy
        ? req.header("X-Forwarded-For")?.split(",").at(-1)?.trim()
        : undefined;
      return forwarded && isIP(forwarded) ? forwarded : (env.incoming.socket.remoteAddress ?? "");
    },
    operationNamed: (name) => byName.get(name),
    async call(identity, incoming) {
      const startedAt = performance.now();
      const reply = await gate.call(identity, incoming);
      const [operation, refusal] = [
        byName.has(incoming.name) ? incoming.name : NO_OPERATION,
        reply.error?.code,
      ];
      metrics.count(operation, refusal);
      // Workers race each other for work, and most of them lose.
      const level = refusal && operation !== "claimAssignment" ? "info" : "debug";
      if (services.log.isLevelEnabled(level)) {
        const { id: caller, workspaceId } = identity.caller;
        const requestId = requestIdOf(incoming);
        services.log[level](
          {
            operation,
            requestId,
            caller,
            workspaceId,
            refusal,
            ms: Math.round(performance.now() - startedAt),
          },
          "A call",
        );
      }
      return reply;
    },
  };

  const health: Health = { status: "ok", version: VERSION, instance: randomUUID() };
  const app = routes(porch, metrics, health, options.controls);
  app.notFound(() => {
    const message = "Nothing is at this address. GET /api/openapi.json describes the API.";
    return respond({ error: { code: "not_found", message } });
  });
  app.onError((error, exchange) => {
    const { req } = exchange;
    const { body } = refusalOf(services, error);
    const name = req.param("name") ?? "";
    metrics.count(byName.has(name) ? name : NO_OPERATION, body.code);
    const response = respond({ error: body });
    if (body.code === "unauthenticated" && req.path === "/mcp")
      response.headers.set("WWW-Authenticate", challengeFor(porch, exchange));
    return response;
  });

  const foreign = guardSite(site);
  listener.answerWith((request, bindings) => {
    const refusal = foreign(bindings.incoming.headers);
    return refusal && !isDelivery(request) ? respond({ error: refusal.body }) : app.fetch(request, bindings);
  });

  return {
    instance: health.instance,
    close() {
      closing.abort();
      return listener.close();
    },
  };
}

/** A delivery proves itself by its signature, and may come through a tunnel under any name. */
const isDelivery = ({ method, url }: Request): boolean =>
  method === "POST" && new URL(url).pathname.startsWith(HOOKS_PATH);
