import { APICallError, InvalidArgumentError } from "ai";
import { z } from "zod";
import { messageOf, Problem } from "../protocol/errors.ts";
import { isRecord } from "../protocol/http.ts";
import { mask } from "../protocol/mask.ts";
import type { ModelSpec } from "../protocol/models.ts";
import { spendingCapEndIn } from "../protocol/providers.ts";
import { shorten } from "../protocol/text.ts";

/**
 * - `passing`: a cut stream, a broken or absent server. The same request may do.
 * - `overloaded`: the same, but the provider says that it is too busy, which can last.
 * - `limited`: too many requests or tokens for now.
 * - `full`: the request does not fit the context window, or holds an image that the provider will not take.
 * - `setup`: a key, a name or an account that a person has to mend.
 * - `refused`: anything else that the provider will not take.
 */
export type FailureKind = "passing" | "overloaded" | "limited" | "full" | "setup" | "refused";

export class ModelFailure extends Problem {
  constructor(
    readonly kind: FailureKind,
    message: string,
    /** When the provider says to come back, in Unix milliseconds. */
    readonly retryAt: number | null = null,
  ) {
    super(message);
  }
}

const MAX_QUOTED_CHARS = 500;

/** Providers agree on no code for this, only on saying it. */
const TOO_LONG =
  /prompt is too long|context[_ ](length|window|size|limit)|maximum (number of tokens|prompt length)|request_too_large/i;
/** OpenAI's 429 for one request that is over a whole minute's allowance, which no wait mends. */
const NEVER_FITS = /Request too large for/;
/** Every later request would be refused for the same image, and a summary has none. */
const BAD_IMAGE = /\.image\.source\.|Too much media|Could not process image|not represent a valid image/i;
const UNPAID = /insufficient_quota|credit[_ ]balance|(spend|organization_usage)_limit_exceeded/i;

const Status = z.int().min(400).max(599).optional().catch(undefined);
/** An error in the middle of a stream names the status that it would have had. */
const Streamed = z.object({ statusCode: Status, code: Status }).catch({});

/** Whatever a call of a model threw, or streamed as its error. */
export function failureOf(error: unknown, model: ModelSpec): ModelFailure {
  if (error instanceof ModelFailure) return error;
  if (error instanceof Problem) return new ModelFailure("setup", error.message);
  // Of a provider's options, only the effort is a person's choice.
  if (InvalidArgumentError.isInstance(error) && error.message.includes("provider options"))
    return new ModelFailure("setup", `The model ${model.name} takes no such effort. Give one such as high.`);
  const call = APICallError.isInstance(error) ? error : undefined;
  const words = shorten(mask(wordsIn(error), model.apiKey ? [model.apiKey] : []), MAX_QUOTED_CHARS);
  const status = statusOf(error);
  const text = `${words} ${call ? call.responseBody : JSON.stringify(error)}`;
  const isUnpaid = status === 402 || UNPAID.test(text);
  const kind = isUnpaid ? "setup" : kindOf(status, text);
  const what = status ? `answered ${status}` : "failed";
  const unreached = call && !call.statusCode ? " Check its address, and that its server is running." : "";
  const setUp = isUnpaid
    ? " Add credit to its account, or raise its limit."
    : " Check its name, address and key.";
  const fix = kind === "setup" ? setUp : unreached;
  return new ModelFailure(
    kind,
    `The model ${model.name} ${what} (${words}).${fix}`,
    retryAtOf(call?.responseHeaders ?? {}, text),
  );
}

function statusOf(error: unknown): number | undefined {
  // A stream that breaks off comes with the status of its start.
  if (APICallError.isInstance(error)) return error.statusCode === 200 ? undefined : error.statusCode;
  const { statusCode, code } = Streamed.parse(error);
  return statusCode ?? code;
}

function kindOf(status: number | undefined, text: string): FailureKind {
  if (text.includes("API_KEY_INVALID")) return "setup";
  if (NEVER_FITS.test(text)) return "full";
  if (status === 429 || spendingCapEndIn(text) || (!status && /rate_limit/.test(text))) return "limited";
  if (status === 413 || TOO_LONG.test(text) || BAD_IMAGE.test(text)) return "full";
  if (!status || status >= 500) return status === 529 || /overloaded/i.test(text) ? "overloaded" : "passing";
  if (status === 408 || status === 409) return "passing";
  return status <= 404 && status !== 400 ? "setup" : "refused";
}

function wordsIn(error: unknown): string {
  if (error instanceof Error || !isRecord(error)) return messageOf(error);
  return typeof error.message === "string" ? error.message : wordsIn(error.error ?? JSON.stringify(error));
}

/** `Retry-After` is in seconds, or a date. Each provider has cases in which only the body tells. */
function retryAtOf(headers: Record<string, string>, body: string): number | null {
  const [, amount, unit] = /(?:"retryDelay":\s*"|try again in )([\d.]+)(m?s)\b/.exec(body) ?? [];
  const after = headers["retry-after"] ?? (unit === "ms" ? String(Number(amount) / 1000) : amount);
  if (!after) return spendingCapEndIn(body);
  const at = Number.isNaN(Number(after)) ? Date.parse(after) : Date.now() + Number(after) * 1000;
  return Number.isFinite(at) ? Math.round(at) : null;
}
