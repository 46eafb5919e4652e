import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { PRESET_NAMES, SESSION_GRANTS } from "../../../protocol/grants.ts";
import { matching } from "../../db/filters.ts";
import type { Call } from "../../gate/call.ts";
import { isAdmin } from "../../gate/caller.ts";
import { Expiry, given, Id, Name, Time } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { issueToken } from "../../gate/tokens.ts";
import {
  changeSession,
  findLiveSessions,
  openSession,
  SessionRecord,
  type StoredSession,
  sessionCallerOf,
  sessionRecordOf,
} from "./records.ts";

const Preset = z.enum(PRESET_NAMES).nullable().describe("With null, it has only its `grants`.");
const Grants = z.array(z.enum(SESSION_GRANTS)).describe("Added to the preset's.");
const SessionResult = z.object({ session: SessionRecord });

export const createSession = action({
  name: "createSession",
  description: "Let an outside agent in, with the grants that you choose. Its token is shown once.",
  input: {
    name: Name,
    preset: Preset.default("reader"),
    grants: Grants.default([]),
    expiresAt: Expiry.optional(),
  },
  output: SessionResult.extend({ token: z.string() }),
  secretResult: true,
  async run(call, draft) {
    const stored = await openSession(call, draft);
    const token = await issueToken(call.sql, await sessionCallerOf(call, stored));
    return { session: sessionRecordOf(stored), token };
  },
});

export const updateSession = action({
  name: "updateSession",
  description: "Change a session of yours. The change holds from its next call.",
  input: {
    sessionId: Id,
    name: Name.optional(),
    preset: Preset.optional(),
    grants: Grants.optional(),
    expiresAt: Time.nullable().optional(),
  },
  output: SessionResult,
  destructive: true,
  idempotent: true,
  async run(call, { sessionId, grants, ...changes }) {
    const before = await loadSession(call, sessionId);
    if (before.memberId !== call.caller.id)
      throw new Refusal(
        "not_allowed",
        "It acts for someone else, who alone can change it. You can revoke it.",
      );
    const after = await changeSession(
      call,
      before,
      given({ ...changes, grants: grants && JSON.stringify(grants) }),
    );
    return { session: sessionRecordOf(after) };
  },
});

export const revokeSession = action({
  name: "revokeSession",
  description: "End a session for good. An admin can end anyone's.",
  input: { sessionId: Id },
  output: SessionResult,
  destructive: true,
  async run(call, { sessionId }) {
    const ended = await changeSession(call, await loadSession(call, sessionId), { revokedAt: call.now });
    return { session: sessionRecordOf(ended) };
  },
});

export const scanSessions = read({
  name: "scanSessions",
  description: "The sessions of your outside agents, revoked ones too. An admin sees everyone's.",
  input: PageInput,
  output: PageOf(SessionRecord),
  run(call, args) {
    const query = call.sql
      .selectFrom("sessions")
      .selectAll()
      .where(matching({ workspaceId: call.workspace.id, memberId: whoseFor(call) }));
    return pageOf(call, { tool: "scanSessions", args }, query, sessionRecordOf);
  },
});

const whoseFor = ({ caller }: Call): string | undefined => (isAdmin(caller) ? undefined : caller.id);

async function loadSession(call: Call, id: string): Promise<StoredSession> {
  const [stored] = await findLiveSessions(call, { id, memberId: whoseFor(call) });
  if (!stored) throw new Refusal("not_found", `There is no live session ${id}. scanSessions lists them.`);
  return stored;
}
