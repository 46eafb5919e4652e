import type { ActionCall } from "../../gate/call.ts";
import { timeInWords } from "../calendar/index.ts";
import { delayFor } from "./backoff.ts";
import { findHolds, liftHolds, placeHold, type StoredHold } from "./stored.ts";

const WARN_AT_PERCENT = 90;
const PROBES = { firstMs: 60_000, longestMs: 3_600_000 };
/** No provider's window is longer, so a later time is a mistake and must not hold work for good. */
const LATEST_RESET_MS = 32 * 86_400_000;

const holdOn = async (call: ActionCall, account: string): Promise<StoredHold | undefined> =>
  (await findHolds(call, { kind: "provider", subject: account }))[0];

const believable = (resetAt: number | null, now: number): number | undefined =>
  resetAt !== null && resetAt > now && resetAt < now + LATEST_RESET_MS ? Math.ceil(resetAt) : undefined;

/** However many turns meet the limit together, the account gets one hold. */
export async function providerRefused(
  call: ActionCall,
  account: string,
  resetAt: number | null,
): Promise<void> {
  const { now, services, workspace } = call;
  const before = await holdOn(call, account);
  const reset = believable(resetAt, now);
  if (before?.level === "rejection" && reset === undefined) return;
  const strikes = (before?.strikes ?? 0) + 1;
  const probeAt = now + delayFor(strikes, PROBES, services.random());
  // A provider that keeps naming a time that is nearly here is not believed for ever.
  const until =
    reset === undefined ? probeAt : before?.level === "probing" ? Math.max(reset, probeAt) : reset;
  const when = timeInWords(until, workspace.settings.timezone);
  await placeHold(call, {
    kind: "provider",
    subject: account,
    level: "rejection",
    strikes: before?.level === "rejection" ? before.strikes : strikes,
    until,
    message: `The account "${account}" is at its provider's limit, or the provider is overloaded. Reeve tries again by itself at ${when}; releaseHold tries sooner.`,
  });
}

export async function providerReported(
  call: ActionCall,
  account: string,
  { usedPercent, resetAt }: { usedPercent: number; resetAt: number | null },
): Promise<void> {
  const before = await holdOn(call, account);
  if (usedPercent < WARN_AT_PERCENT) {
    if (before?.level === "warning") await liftHolds(call, { kind: "provider", subject: account });
    return;
  }
  if (before && before.level !== "probing") return;
  const until = believable(resetAt, call.now) ?? call.now + PROBES.longestMs;
  const when = timeInWords(until, call.workspace.settings.timezone);
  await placeHold(call, {
    kind: "provider",
    subject: account,
    level: "warning",
    strikes: before?.strikes ?? 0,
    until,
    message: `The account "${account}" is near its provider's limit, so until ${when} it only finishes tasks that have begun. releaseHold lifts this.`,
  });
}

/** The provider has answered a turn, so a probe has succeeded. */
export async function providerAnswered(call: ActionCall, account: string): Promise<void> {
  if ((await holdOn(call, account))?.level === "probing")
    await liftHolds(call, { kind: "provider", subject: account });
}

/** When a rejection's time is up, one turn goes first, so that a wrong guess costs one call and not ten. */
export async function providerHoldExpired(call: ActionCall, hold: StoredHold): Promise<void> {
  if (hold.level !== "rejection") return liftHolds(call, { kind: "provider", subject: hold.subject });
  const message = `One turn at a time is finding out whether the account "${hold.subject}" is past its limit.`;
  await placeHold(call, { ...hold, level: "probing", until: null, message });
}

/** A warning that a person lifted is remembered until its reset, or the next report would bring it back. */
export async function releaseProviderHold(call: ActionCall, hold: StoredHold): Promise<void> {
  if (hold.level !== "warning") return liftHolds(call, { kind: "provider", subject: hold.subject });
  await placeHold(call, { ...hold, level: "dismissed" });
  await call.emit(null, { type: "hold.lifted", holdId: hold.id });
}
