import { once } from "node:events";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { AnyMessage, SessionNotification } from "@agentclientprotocol/sdk/unstable";
import { isRecord } from "../../../protocol/http.ts";
import type { TurnEnd } from "../../../protocol/outcome.ts";
import type { ConfinedProcess } from "../../sandbox/confinement.ts";
import { openChannel } from "../channel.ts";
import type { Exchange, Listener, Turn } from "../runner.ts";
import { makeItAsk } from "./asking.ts";
import { endAt, endOf } from "./ending.ts";
import { openMeter } from "./meter.ts";
import { configure, openSession } from "./opening.ts";
import { breachBy, CANCELLED, decide } from "./permission.ts";
import { ask } from "./replies.ts";
import { openTranscriber } from "./transcriber.ts";

/** Some agents go on replaying a session after they have said that it is loaded. */
const REPLAY_QUIET_MS = 250;

const isJsonRpc = (json: unknown): json is AnyMessage => isRecord(json) && json.jsonrpc === "2.0";

export function talk(turn: Turn, child: ConfinedProcess, listener: Listener): Exchange {
  const transcriber = openTranscriber(listener);
  const meter = openMeter(turn.spec.runnerSession);
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  const incoming = new TransformStream<AnyMessage, AnyMessage>();
  const toSdk = incoming.writable.getWriter();
  /** The session, once the prompt is sent. What comes before that is history. */
  let prompted: string | undefined;
  let updates = 0;

  // The channel reads in the SDK's place, since it bounds lines and holds back an agent that floods.
  const channel = openChannel(child, listener, {
    async receive(json) {
      if (!isJsonRpc(json)) return listener.event({ type: "output", text: `${JSON.stringify(json)}\n` });
      await toSdk.write(json).catch(() => {});
      // By the next task, the SDK has acted on it.
      await setImmediate();
      await transcriber.passedOn();
    },
    exited: (lastWords) => ({ how: "failed", message: `The agent exited before it finished: ${lastWords}` }),
  });

  function hear({ sessionId, update }: SessionNotification): void {
    updates++;
    if (sessionId !== prompted) return;
    if (update.sessionUpdate === "usage_update") listener.progress(meter.update(update));
    const completed = transcriber.take(update);
    const breach = completed && breachBy(completed, turn);
    if (breach) channel.finish(breach);
  }

  async function converse(): Promise<TurnEnd> {
    const { client } = await import("@agentclientprotocol/sdk/unstable");
    const connection = client({ name: "reeve" })
      .onNotification("session/update", ({ params }) => hear(params))
      .onRequest("session/request_permission", async ({ params }) => ({
        outcome: await Promise.race([
          stopped.then(() => CANCELLED),
          decide(params, turn, transcriber, listener),
        ]),
      }))
      .connect({ readable: incoming.readable, writable: new WritableStream({ write: channel.send }) });
    void channel.end.then(() => connection.close());
    const peer = connection.agent;

    const session = await openSession(peer, turn);
    if (!session) return { how: "session_lost" };
    for (let seen = -1; session.isReplayed && seen < updates; await setTimeout(REPLAY_QUIET_MS))
      seen = updates;
    await configure(peer, session, turn);
    if (turn.agent.permissionMode !== "full") await makeItAsk(peer, session);

    const { sessionId } = session;
    prompted = sessionId;
    if (session.canResume) listener.progress(meter.keep(sessionId));
    stopped.then(() => peer.notify("session/cancel", { sessionId })).catch(() => {});
    const prompt = [{ type: "text" as const, text: turn.spec.prompt }];
    const { stopReason, usage } = await ask(peer, "session/prompt", { sessionId, prompt });
    if (usage) listener.progress(meter.end(usage));
    return endAt(stopReason, transcriber.reply());
  }

  converse().then(channel.finish, (error: unknown) => channel.finish(endOf(error, turn.agent)));
  return {
    end: channel.end.then(async (end) => {
      transcriber.flush();
      await transcriber.passedOn();
      return end;
    }),
    interrupt: () => (prompted === undefined ? channel.finish({ how: "stopped" }) : stopping.abort()),
  };
}
