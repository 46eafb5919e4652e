import { z } from "zod";
import { withSignal } from "../../../protocol/abort.ts";
import { asSentence, causeOf, Problem } from "../../../protocol/errors.ts";
import { parseJson } from "../../../protocol/http.ts";
import { shorten } from "../../../protocol/text.ts";
import { VERSION } from "../../../protocol/version.ts";
import type { OpenCall } from "../../gate/call.ts";
import { Setback } from "../errands/index.ts";
import { asAsked } from "../holds/index.ts";

/** Later versions no longer say which commit a merge made. Gitea ignores it. */
const GITHUB_API_VERSION = "2022-11-28";
const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 5;
/** What GitHub asks for where it limits the rate without saying for how long. */
const UNSTATED_WAIT_MS = 60_000;

/** The forge understood, and said no. The same request again would fare no better. */
export class ForgeRefusal extends Problem {
  constructor(
    readonly status: number,
    /** In the forge's words. */
    readonly reason: string,
    message: string,
  ) {
    super(message);
  }
}

export interface ForgeRequest {
  method: "GET" | "POST" | "PATCH" | "PUT" | "DELETE";
  url: string;
  authorization: string;
  body?: object | undefined;
  /** Makes it conditional. The answer is then 304 if nothing has changed. */
  etag?: string | undefined;
}

export interface ForgeAnswer {
  status: number;
  headers: Headers;
  text: string;
}

/** GitHub words only some of its objections. The others are a field and a code, such as `base` and `invalid`. */
const Objection = z
  .object({ message: z.string(), field: z.string(), code: z.string() })
  .partial()
  .transform(({ message, field, code }) => message ?? [field, code].filter(Boolean).join(" "));

const Complaint = z.object({ message: z.string(), errors: z.array(Objection.or(z.string())).nullish() });

/** One request, sent once. Trying again is for the errand, which looks first at what has come of it. */
export async function send(call: OpenCall, request: ForgeRequest): Promise<ForgeAnswer> {
  const { host, pathname } = new URL(request.url);
  const answer = await withSignal([call.signal], (signal) => exchange(request, signal), TIMEOUT_MS).catch(
    (error: unknown) => {
      throw new Problem(`${host} did not answer (${causeOf(error)}).`);
    },
  );
  if (answer.status < 300 || answer.status === 304) return answer;

  const reason = reasonOf(answer);
  const now = call.services.clock.now();
  const retryAt = retryAtOf(answer, reason, now);
  if (retryAt !== undefined)
    throw new Setback(`${host} is limiting the rate of Reeve's requests.`, asAsked(retryAt, now));
  const message = `${host} answered ${request.method} ${pathname} with ${answer.status}: ${asSentence(reason)}`;
  throw answer.status >= 500 ? new Problem(message) : new ForgeRefusal(answer.status, reason, message);
}

export function parseAnswer<Shape extends z.ZodType>(shape: Shape, { text }: ForgeAnswer): z.output<Shape> {
  const parsed = shape.safeParse(parseJson(text));
  if (parsed.success) return parsed.data;
  throw new Problem("The forge's answer is not what its API describes. Check the kind and URL of the forge.");
}

async function exchange(request: ForgeRequest, signal: AbortSignal, redirects = 0): Promise<ForgeAnswer> {
  const { method, url, authorization, body, etag } = request;
  const response = await fetch(url, {
    method,
    headers: {
      accept: "application/json",
      authorization,
      "user-agent": `reeve/${VERSION}`,
      "x-github-api-version": GITHUB_API_VERSION,
      ...(body && { "content-type": "application/json" }),
      ...(etag && { "if-none-match": etag }),
    },
    body: body ? JSON.stringify(body) : null,
    // Gitea answers for a renamed repository with 301, after which `fetch` would make a GET of a POST.
    redirect: "manual",
    signal,
  });
  const { status, headers } = response;
  const text = await response.text();
  const next = [301, 302, 307, 308].includes(status) && new URL(headers.get("location") ?? "", url);
  return next && next.origin === new URL(url).origin && redirects < MAX_REDIRECTS
    ? exchange({ ...request, url: next.href }, signal, redirects + 1)
    : { status, headers, text };
}

function reasonOf({ text, headers }: ForgeAnswer): string {
  const { data } = Complaint.safeParse(parseJson(text));
  const moved = headers.has("location") && `it has moved to ${headers.get("location")}`;
  return shorten(
    [data?.message, ...(data?.errors ?? []), moved].filter(Boolean).join(": ") || "no reason given",
    500,
  );
}

function retryAtOf({ status, headers }: ForgeAnswer, reason: string, now: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const seconds = Number(headers.get("retry-after"));
  if (seconds > 0) return now + seconds * 1000;
  const resetAt = Number(headers.get("x-ratelimit-reset")) * 1000;
  if (headers.get("x-ratelimit-remaining") === "0" && resetAt > 0) return resetAt;
  return status === 429 || /rate limit/i.test(reason) ? now + UNSTATED_WAIT_MS : undefined;
}
