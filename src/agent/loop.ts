import { ModelFailure } from "../models/failure.ts";
import type { ModelReply } from "../models/reply.ts";
import { Problem } from "../protocol/errors.ts";
import type { Agent } from "./agent.ts";
import { closeOpenCalls, runCalls } from "./calls.ts";
import { compact } from "./compact.ts";
import { isNearlyFull, noteCount } from "./context.ts";
import { watchRepeats } from "./repeats.ts";
import { request } from "./request.ts";
import { dropStaleThinking } from "./thinking.ts";

const MAX_STEPS = 1000;
const MAX_UNFINISHED = 2;

const GO_ON =
  "Your reply was empty, or was cut at the limit on output. Go on from where you stopped, in smaller steps.";

const GAVE_UP = "The model's replies were empty or cut at the limit on output, so its turn ends here.";

/** Works on a prompt until the model has its last word, which it returns. It fails with a `Problem`. */
export async function takeTurn(agent: Agent, prompt: string): Promise<string> {
  const { session } = agent;
  const checkRepeats = watchRepeats();
  let unfinished = 0;
  let toSay = [prompt];
  closeOpenCalls(session);
  dropStaleThinking(agent);
  session.prompts = [...session.prompts.slice(0, 1), prompt];

  for (let step = 0; step < MAX_STEPS; step++) {
    for (const content of toSay) session.messages.push({ role: "user", content });
    agent.save();
    const reply = await nextReply(agent);
    if (reply.calls.length > 0) {
      await runCalls(agent, reply, checkRepeats(reply.calls));
      agent.signal.throwIfAborted();
    }
    const isUnfinished = reply.calls.length === 0 && (reply.isCut || !reply.text.trim());
    const goOn = isUnfinished && ++unfinished <= MAX_UNFINISHED ? [GO_ON] : [];
    const steering = agent.takeSteering();
    session.prompts.push(...steering);
    toSay = [...goOn, ...steering];
    if (reply.calls.length > 0 || toSay.length > 0) continue;
    if (isUnfinished) await agent.record({ type: "notice", text: GAVE_UP });
    return reply.text;
  }
  throw new Problem(`The agent was stopped after ${MAX_STEPS} steps in one turn.`);
}

async function nextReply(agent: Agent): Promise<ModelReply> {
  const { session, system, tools } = agent;
  const ask = (): Promise<ModelReply> =>
    request(agent, {
      system,
      tools,
      messages: session.messages,
      cacheKey: session.id,
      onPiece: agent.stream,
    });
  if (isNearlyFull(agent)) await compact(agent);
  // The window may be smaller than Reeve was told, or the estimate off.
  const reply = await ask().catch(async (error: unknown) => {
    if (!(error instanceof ModelFailure && error.kind === "full" && (await compact(agent)))) throw error;
    return ask();
  });
  if (reply.message) session.messages.push(reply.message);
  noteCount(session, reply.tokens);
  agent.save();
  if (reply.thinking.trim()) await agent.record({ type: "thinking", text: reply.thinking });
  if (reply.text.trim()) await agent.record({ type: "text", text: reply.text });
  return reply;
}
