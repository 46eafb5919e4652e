import { z } from "zod";
import { messageOf, Problem } from "../../protocol/errors.ts";
import type { Priority } from "../../protocol/vocabulary.ts";
import { MAX_ROWS, type Parsed, type Row, rowAt, tooManyRows } from "./row.ts";
import { CLOSED_STATUSES, plain, priorityOf } from "./words.ts";

const SAVE_IT = "save it with `gh issue list --limit 1000 --json number,title,body,state,labels,url`";

const Reference = z.object({ url: z.string().nullish(), number: z.number().nullish() });

const Issue = Reference.extend({
  title: z.string().trim().min(1),
  body: z.string().nullish(),
  state: z.string().nullish(),
  closed: z.boolean().nullish(),
  labels: z.array(z.object({ name: z.string() })).nullish(),
  parent: Reference.nullish(),
});

/** `gh` writes the whole list on one line, so an issue is named by its place in it. */
export function parseGitHub(text: string): Parsed {
  let issues: unknown;
  try {
    issues = JSON.parse(text);
  } catch (error) {
    throw new Problem(`The file is not JSON (${messageOf(error).replace(/\s+/g, " ")}): ${SAVE_IT}.`);
  }
  if (!Array.isArray(issues)) throw new Problem(`The file is not a list of issues: ${SAVE_IT}.`);
  if (issues.length > MAX_ROWS) throw tooManyRows();
  return { rows: issues.map((issue, index) => readIssue(issue, `Entry ${index + 1}`)), warnings: [] };
}

function readIssue(given: unknown, place: string): Row {
  const { data: issue, error } = Issue.safeParse(given);
  if (!issue)
    throw new Problem(`${place} has no usable "${String(error.issues[0]?.path[0] ?? "title")}": ${SAVE_IT}.`);
  const labels = issue.labels?.map(({ name }) => name) ?? [];
  return rowAt(place, {
    ids: idsOf(issue),
    title: issue.title,
    body: issue.body?.replaceAll("\r\n", "\n").trim() ?? "",
    labels,
    priority: labels.flatMap((label) => priorityIn(label) ?? []).sort()[0],
    parent: issue.parent ? idsOf(issue.parent)[0] : undefined,
    isClosed: issue.closed === true || CLOSED_STATUSES.has(plain(issue.state ?? "")),
  });
}

const idsOf = ({ url, number }: z.infer<typeof Reference>): string[] => [
  ...(url ? [url] : []),
  ...(number ? [`#${number}`] : []),
];

/** From a label such as "P1" or "priority: high". "major" alone may well be about a version. */
function priorityIn(label: string): Priority | undefined {
  const word = plain(label);
  return /^p\d|^prio|priority$/.test(word) ? priorityOf(word.replace(/^prio(rity)?/, "")) : undefined;
}
