import { firstLine, shorten } from "../../../protocol/text.ts";
import type { Proof } from "../approvals/index.ts";
import { code, inert, quoted } from "./inert.ts";

/** GitHub refuses more than 256. */
const MAX_TITLE_CHARS = 200;
// With these, the longest body stays under GitHub's 65,536 characters.
const MAX_TEXT_CHARS = 4000;
const MAX_ITEM_CHARS = 150;
const MAX_ITEMS = 20;

/** What Reeve knows its own writing by. A forge does not show it. */
export const marker = (what: string): string => `<!-- reeve:${what} -->`;

const END = marker("end");

export const titleOf = (title: string): string => shorten(inert(firstLine(title)), MAX_TITLE_CHARS);

const said = (text: string): string => quoted(shorten(text, MAX_TEXT_CHARS));
const item = (text: string): string => code(shorten(text, MAX_ITEM_CHARS));

function list(heading: string, items: readonly string[]): string[] {
  const more = items.length > MAX_ITEMS ? [`and ${items.length - MAX_ITEMS} more`] : [];
  const lines = [...items.slice(0, MAX_ITEMS), ...more].map((line) => `- ${line}`);
  return items.length === 0 ? [] : [`### ${heading}`, lines.join("\n")];
}

const CHECK_WORDS = { passed: "Passed", flaky: "Passed on a second run", failed: "Failed" };

function costOf({ tokens, costUsd, unpricedTokens }: Proof): string {
  const money = costUsd === null ? "" : `, ${unpricedTokens > 0 ? "at least " : ""}$${costUsd.toFixed(2)}`;
  return `${tokens.toLocaleString("en-US")} tokens${money}`;
}

/** Reeve's part of a pull request's body. It refers to `issues`, by their URLs, and closes none. */
export function proofText(proof: Proof, taskUrl: string, issues: readonly string[]): string {
  const { review, checks, coverage } = proof;
  const checked = proof.checksOnMergedTree ? `merged with ${item(proof.target)}` : "on this head";
  return [
    said(proof.summary),
    "### Review",
    ...(review
      ? [`Passed by ${item(review.by)}, who wrote none of it.`, said(review.notes)]
      : ["**No agent has reviewed this.**"]),
    ...(checks.length === 0 ? ["### Checks", "**The project has no checks.**"] : []),
    ...list(
      `Checks, ${checked}`,
      checks.map(
        ({ status, command, advisory }) =>
          `${CHECK_WORDS[status]}${advisory ? " (advisory)" : ""}: ${item(command)}`,
      ),
    ),
    ...list(
      "Evidence",
      coverage.map(
        ({ identifier, statement, evidence }) => `${item(identifier)} ${item(statement)}: ${evidence}`,
      ),
    ),
    ...list(
      "Tests and checks that it changes",
      [...new Set([...proof.changedCheckFiles, ...proof.changedTests])].map(item),
    ),
    ...list("Related", issues),
    "---",
    `[${proof.taskId} in Reeve](${taskUrl}) · ${proof.head} · ${costOf(proof)}`,
  ].join("\n\n");
}

/** A body with Reeve's part put in or replaced. What people have written around it stays. */
export function withPart(body: string, start: string, text: string): string {
  const part = `${start}\n\n${text}\n\n${END}`;
  const from = body.indexOf(start);
  if (from < 0) return body.trim() === "" ? part : `${body}\n\n${part}`;
  const to = body.indexOf(END, from);
  return body.slice(0, from) + part + (to < 0 ? "" : body.slice(to + END.length));
}

export function answerText(
  answers: readonly string[],
  taskId: string,
  taskUrl: string,
  head: string,
): string {
  return [`The builder of [${taskId}](${taskUrl}) answers, as of ${head}:`, ...answers.map(said)].join(
    "\n\n",
  );
}

export const closingText = (step: "done" | "cancelled", taskId: string, taskUrl: string): string =>
  step === "cancelled"
    ? `[${taskId}](${taskUrl}) was cancelled in Reeve.`
    : `[${taskId}](${taskUrl}) is done, with nothing left to merge.`;
