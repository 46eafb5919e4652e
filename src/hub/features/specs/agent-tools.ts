import { posix } from "node:path";
import { z } from "zod";
import { invalid } from "../../../protocol/arguments.ts";
import { Refusal } from "../../../protocol/errors.ts";
import type { ActionCall, Call } from "../../gate/call.ts";
import { actorOf, agentOf } from "../../gate/caller.ts";
import { Title } from "../../gate/fields.ts";
import { newId } from "../../gate/ids.ts";
import { action, read } from "../../gate/operation.ts";
import { findRequirements, identifierOf, saveRequirements } from "../requirements/index.ts";
import { Content, requireSound } from "./content.ts";
import { IN_PROJECT, reconsiderCoverage } from "./evidence.ts";
import {
  claimPath,
  documentAt,
  findDocuments,
  requireRevision,
  type SpecDocument,
  updateDocument,
} from "./records.ts";
import { DocumentHead, DocumentView, headOf, viewOf } from "./view.ts";

const MAX_SLUG_CHARS = 60;
const MAX_LISTED_PATHS = 20;

const Path = z
  .string()
  .max(300)
  .refine(
    (path) => path.split("/").every((part) => /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]*$/u.test(part)),
    'a relative path such as "specs/rate-limits"',
  );

const projectOf = (call: Call): string => String(agentOf(call).projectId);

export const submitSpecDocument = action({
  name: "submit_spec_document",
  description:
    "Write a whole specification, in plain text. Refer to requirements and tasks by key. Approval files its tasks.",
  ...IN_PROJECT,
  input: {
    path: Path,
    ...Content.shape,
    revision: z.int().optional().describe("To overwrite: the one you last read."),
  },
  output: DocumentHead,
  async run(call, { path, revision: known, ...content }) {
    requireSound(content);
    const before = await documentAt(call, projectOf(call), path);
    if (before) requireOverwritable(before, known);
    else if (known)
      throw new Refusal(
        "revision_conflict",
        `There is no document at ${path} to overwrite. Check the path, or leave "revision" out to begin one.`,
      );
    const last = before ?? (await begin(call, path));
    const document = await updateDocument(call, last, { revision: last.revision + 1, title: content.title });
    await call.sql
      .insertInto("spec_revisions")
      .values({
        workspaceId: call.workspace.id,
        documentId: document.id,
        revision: document.revision,
        author: JSON.stringify(actorOf(call.caller)),
        at: call.now,
        content: JSON.stringify(content),
      })
      .execute();
    await saveRequirements(call, document, content.requirements);
    const all = await findRequirements(call, { documentId: document.id });
    await reconsiderCoverage(call, document.projectId, all.map(identifierOf));
    return headOf(call, document);
  },
});

function requireOverwritable(document: SpecDocument, known: number | undefined): void {
  const { path, phase } = document;
  if (phase === "approved" || phase === "archived")
    throw new Refusal(
      "wrong_step",
      `${path} is ${phase}, and stays as it is unless a person reopens it. Write a new document for the change.`,
    );
  requireRevision(document, known);
}

async function begin(call: ActionCall, path: string): Promise<SpecDocument> {
  const { sql, workspace, now } = call;
  const blank = {
    title: "",
    phase: "exploring",
    revision: 0,
    taskIds: "[]",
    createdAt: now,
    updatedAt: now,
  } as const;
  const document = await sql
    .insertInto("spec_documents")
    .values({ id: newId("spec"), workspaceId: workspace.id, projectId: projectOf(call), path, ...blank })
    .returningAll()
    .executeTakeFirstOrThrow();
  await claimPath(call, document, path);
  return document;
}

export const readSpecDocument = read({
  name: "read_spec_document",
  description: "A specification, with its revision and coverage.",
  ...IN_PROJECT,
  input: {
    path: Path,
    only: z.array(z.string()).optional().describe("Just these fields."),
  },
  output: DocumentView.partial(),
  more: "Name fewer fields in `only`.",
  async run(call, { path, only }) {
    const view = await viewOf(call, await loadAt(call, path));
    const unknown = only?.find((field) => !Object.hasOwn(DocumentView.shape, field));
    if (unknown !== undefined)
      throw invalid(
        "only",
        `A document has no field "${unknown}". It has: ${Object.keys(DocumentView.shape).join(", ")}.`,
      );
    return Object.fromEntries(Object.entries(view).filter(([field]) => only?.includes(field) ?? true));
  },
});

export const renameSpecDocument = action({
  name: "rename_spec_document",
  description: "Give an unapproved specification a path for its subject.",
  ...IN_PROJECT,
  input: { path: Path, subject: Title },
  output: DocumentHead,
  destructive: true,
  idempotent: true,
  async run(call, { path, subject }) {
    const document = await loadAt(call, path);
    if (document.approvedAt !== null || document.phase === "archived")
      throw new Refusal(
        "wrong_step",
        `${document.path} has been ${document.approvedAt === null ? "archived" : "approved"}, and so keeps its path.`,
      );
    const renamed = pathFor(document.path, subject);
    const holder = await documentAt(call, document.projectId, renamed);
    if (holder && holder.id !== document.id)
      throw new Refusal("not_allowed", `${renamed} leads to another document. Choose another subject.`);
    await claimPath(call, document, renamed);
    return headOf(call, await updateDocument(call, document, { path: renamed }));
  },
});

/** In the same folder, and with the same extension. */
function pathFor(path: string, subject: string): string {
  const words = subject.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu);
  if (!words) throw invalid("subject", '"subject" needs a word to make a path from.');
  const slug = [...words.join("-")].slice(0, MAX_SLUG_CHARS).join("").replace(/-$/, "");
  const { dir, ext } = posix.parse(path);
  return posix.format({ dir, name: slug, ext: /^\.[a-z]+$/i.test(ext) ? ext : "" });
}

async function loadAt(call: Call, path: string): Promise<SpecDocument> {
  const projectId = projectOf(call);
  const document = await documentAt(call, projectId, path);
  if (document) return document;
  const paths = (await findDocuments(call, { projectId }))
    .slice(0, MAX_LISTED_PATHS)
    .map((each) => each.path);
  throw new Refusal(
    "not_found",
    `There is no document at ${path}. This project has: ${paths.join(", ") || "none"}.`,
  );
}
