import type { Agent } from "../../../agent/agent.ts";
import { contextPercentOf, outputCharsFor } from "../../../agent/context.ts";
import { takeTurn } from "../../../agent/loop.ts";
import { loadSession, newSession, Session, saveSession } from "../../../agent/session.ts";
import { systemPrompt } from "../../../agent/system-prompt.ts";
import { describeImage } from "../../../models/describe-image.ts";
import { ModelFailure } from "../../../models/failure.ts";
import type { BuiltinSpec } from "../../../protocol/assignment.ts";
import { Problem } from "../../../protocol/errors.ts";
import { NO_TOKENS, sumTokens, type Tokens, type TurnEnd } from "../../../protocol/outcome.ts";
import type { Phase } from "../../../protocol/vocabulary.ts";
import { renderTodos } from "../../../protocol/workbench.ts";
import { describeTools } from "../../../workbench/catalog.ts";
import type { Offer } from "../../../workbench/tool.ts";
import type { Channel } from "../channel.ts";
import type { Listener, Turn } from "../runner.ts";
import { openConfinedWorkbench } from "./confined-workbench.ts";
import { projectTools } from "./project-tools.ts";
import { openReeveTools } from "./reeve-tools.ts";

const PLANNING_PHASES: readonly Phase[] = ["intake", "planning", "pass"];

export interface Workplace extends Pick<Agent, "signal" | "takeSteering"> {
  turn: Turn;
  spec: BuiltinSpec;
  channel: Channel;
  listener: Listener;
  /** Takes over what the workbench sends. */
  listen(receive: (message: unknown) => Promise<void>): void;
}

export async function work(place: Workplace): Promise<TurnEnd> {
  const { turn, spec, listener, signal } = place;
  const { model, imageModel } = spec;
  // Beside the home and not in it, where a command could turn it into a link.
  const file = `${turn.confinement.home}.session.json`;
  const session = turn.spec.runnerSession === null ? newSession() : loadSession(file, Session);
  if (!session || session.id !== (turn.spec.runnerSession ?? session.id)) return { how: "session_lost" };

  let spent = NO_TOKENS;
  function spend(tokens: Tokens): void {
    spent = sumTokens([spent, tokens]);
    listener.progress({ usage: { ...spent, costUsd: null }, runnerSession: session?.id });
  }

  const offer: Offer = {
    catalog: PLANNING_PHASES.includes(turn.spec.phase) ? "plan" : "work",
    seesImages: model.images,
    describesImages: imageModel !== null,
    settings: { ...spec.workbench, maxOutputChars: outputCharsFor(model, spec.workbench.maxOutputChars) },
  };
  const reeve = await openReeveTools(turn, signal);
  const workbench = await openConfinedWorkbench(
    place,
    { ...offer, mode: turn.agent.permissionMode, todos: session.todos },
    {
      permit: listener.approve,
      ask: reeve.ask,
      async describeImage(image, question) {
        if (!imageModel) throw new Problem("No image model is set.");
        const { text, tokens } = await describeImage(imageModel, image, question, signal);
        spend(tokens);
        return text;
      },
      showTodos(todos) {
        session.todos = [...todos];
        void listener.event({ type: "todos", text: renderTodos(todos) });
      },
    },
  );

  const own = projectTools(turn.servers, offer, signal);
  const agent: Agent = {
    model,
    effort: turn.agent.effort,
    system: systemPrompt(turn.confinement.cwd, offer.catalog, workbench.briefing),
    tools: [
      ...describeTools(offer),
      ...reeve.tools,
      ...[...own.values()].map(({ description }) => description),
    ],
    session,
    signal,
    waitsOutLimits: false,
    spend,
    callTool: (use) =>
      own.get(use.name)?.call(use.input) ??
      (reeve.tools.some(({ name }) => name === use.name) ? reeve.call(use) : workbench.call(use)),
    takeSteering: place.takeSteering,
    save: () => saveSession(file, session),
    stream: listener.heard,
    record(event) {
      listener.heard();
      return listener.event(event);
    },
  };
  // A list from an earlier turn goes on in this one, whose transcript is what the console shows.
  if (session.todos.length > 0) await listener.event({ type: "todos", text: renderTodos(session.todos) });
  try {
    return { how: "completed", reply: await takeTurn(agent, turn.spec.prompt) };
  } catch (error) {
    if (!(error instanceof ModelFailure)) throw error;
    return endAfter(error);
  } finally {
    listener.progress({ contextPercent: contextPercentOf(agent) });
  }
}

function endAfter({ kind, message, retryAt }: ModelFailure): TurnEnd {
  if (kind === "limited" || kind === "overloaded") return { how: "limited", message, resetAt: retryAt };
  return { how: kind === "setup" ? "unavailable" : "failed", message };
}
