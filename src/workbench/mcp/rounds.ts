import { randomUUID } from "node:crypto";
import {
  type CallToolResult,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  ProtocolError,
  ProtocolErrorCode,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { type Elicit, type Filled, filledIn } from "./forms.ts";

/** How long a person has to answer. */
export const ANSWER_MS = 60 * 60_000;

export type Run = (elicit: Elicit, signal: AbortSignal) => Promise<CallToolResult>;
type Result = CallToolResult | InputRequiredResult;

/** A call, which may outlast the request that began it. */
interface OpenCall {
  stopping: AbortController;
  /** Answers the request that waits on it now. */
  respond(result: Result): void;
}

/**
 * From the revision of 2026-07-28, a server cannot send a request. It answers with its form, and the client
 * calls again with what was filled in. The call waits meanwhile, so nothing in it is done or reviewed twice.
 */
export function openRounds(): (run: Run, request: ServerContext["mcpReq"]) => Promise<Result> {
  const waiting = new Map<string, { call: OpenCall; question: Result; fill(filled: Filled): void }>();

  const elicitIn =
    (call: OpenCall): Elicit =>
    (form) =>
      new Promise((resolve) => {
        const requestState = randomUUID();
        const fill = (filled: Filled): void => {
          clearTimeout(expiry);
          waiting.delete(requestState);
          resolve(filled);
        };
        const expiry = setTimeout(fill, ANSWER_MS, undefined).unref();
        const question = inputRequired({ inputRequests: { form: inputRequired.elicit(form) }, requestState });
        waiting.set(requestState, { call, question, fill });
        call.respond(question);
      });

  return (run, { signal, requestState, inputResponses }) =>
    new Promise((respond, reject) => {
      const state = requestState();
      const earlier = typeof state === "string" ? waiting.get(state) : undefined;
      if (state !== undefined && !earlier) {
        const message = "That question is no longer open: call the tool again.";
        throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
      }
      const response = inputResponse(inputResponses, "form");
      if (earlier && response.kind === "missing") return respond(earlier.question);
      const call = earlier?.call ?? { stopping: new AbortController(), respond };
      call.respond = respond;
      if (signal.aborted) call.stopping.abort();
      signal.addEventListener("abort", () => call.stopping.abort(), { once: true });
      if (earlier) earlier.fill(filledIn(response));
      else run(elicitIn(call), call.stopping.signal).then((result) => call.respond(result), reject);
    });
}
