import { z } from "zod";
import { type ForgeConnection, ForgeRefusal } from "../forges/index.ts";
import { type Arrival, Moment, Words } from "./arrival.ts";
import {
  type Change,
  Comment,
  changeEvent,
  commentEvent,
  type Issue,
  isPull,
  type Repository,
  Review,
  reviewEvents,
  User,
} from "./forge-events.ts";

const MAY_WRITE = ["owner", "admin", "write"];

/** GitHub names the kind of an entry in `event`, and Gitea in `type`. */
const TimelineEntry = Comment.extend({
  id: z.number().catch(0),
  event: Words,
  type: Words,
  actor: User,
  label: z.object({ name: z.string() }).nullish(),
  assignee: User,
  removed_assignee: z.boolean().optional(),
  review_id: z.number().optional(),
});
type TimelineEntry = z.infer<typeof TimelineEntry>;

const Submitted = Review.extend({ id: z.number(), submitted_at: Moment });

type Dated = { at: number; arrival: Arrival };

export const repositoryAt = ({ kind, address }: ForgeConnection): Repository => ({ kind, url: address.web });

/** Undefined if the forge does not have it, or will not show it. A token that it does not accept is an error. */
export async function ifShown<T>(asked: Promise<T>): Promise<T | undefined> {
  try {
    return await asked;
  } catch (error) {
    if (error instanceof ForgeRefusal && error.status !== 401) return undefined;
    throw error;
  }
}

/** What has happened on one issue or pull request from a time on, oldest first. */
export async function newsOf(forge: ForgeConnection, issue: Issue, since: number): Promise<Arrival[]> {
  const repository = repositoryAt(forge);
  const news: Dated[] = [];
  const add = (at: number, arrival: Arrival): number => news.push({ at, arrival });
  add(issue.created_at, changeEvent(repository, issue, { did: "opened" }, issue.user, 0));
  let isMerged = false;
  for await (const entry of timelineOf(forge, issue)) {
    const kind = entry.event || entry.type;
    const at = entry.created_at;
    const change = changeIn(kind, entry);
    isMerged ||= change?.did === "merged";
    if (kind === "commented" || kind === "comment") add(at, commentEvent(repository, issue, entry));
    else if (kind === "review")
      news.push(...((await ifShown(giteaThread(forge, issue, entry, since))) ?? []));
    else if (change) add(at, changeEvent(repository, issue, change, entry.actor ?? entry.user, at));
  }
  if (forge.kind === "github" && isPull(issue)) news.push(...(await githubReviews(forge, issue, since)));
  // GitHub's timeline has a merged pull request closed as well.
  return news
    .filter(({ at, arrival }) => at >= since && !(isMerged && arrival.event.type === "pull_request.closed"))
    .sort((a, b) => a.at - b.at)
    .map(({ arrival }) => arrival);
}

/**
 * Gitea does not say whether there is another page. It takes comments on lines out of a page after cutting it,
 * so a short one is not the last, and after a long review nor is an empty one, which is null.
 */
async function* timelineOf(forge: ForgeConnection, { number }: Issue): AsyncGenerator<TimelineEntry> {
  const path = `/issues/${number}/timeline`;
  if (forge.kind === "github") return yield* forge.list(TimelineEntry, path);
  for (let page = 1, emptyInARow = 0; emptyInARow < 2; page++) {
    const entries = await forge.get(z.array(TimelineEntry).nullable(), path, {
      page: `${page}`,
      limit: "50",
    });
    emptyInARow = entries?.length ? 0 : emptyInARow + 1;
    yield* entries ?? [];
  }
}

/** A reply in a thread is a review of its own there, which the timeline leaves out. */
async function githubReviews(forge: ForgeConnection, pull: Issue, since: number): Promise<Dated[]> {
  const news: Dated[] = [];
  let all: Comment[] | undefined;
  for await (const review of forge.list(Submitted, `/pulls/${pull.number}/reviews`)) {
    const at = review.submitted_at;
    if (at < since) continue;
    all ??= (await ifShown(githubLineComments(forge, pull))) ?? [];
    const comments = all.filter(isIn(review.id));
    news.push(
      ...reviewEvents(repositoryAt(forge), pull, review, comments).map((arrival) => ({ at, arrival })),
    );
  }
  return news;
}

/**
 * Gitea files a reply, whoever wrote it, among the comments of the review that it answers, and nowhere else.
 * It numbers comments and timeline entries together, so the replies are those after the review's own entry.
 */
async function giteaThread(
  forge: ForgeConnection,
  pull: Issue,
  { id: entryId, review_id: reviewId = 0, created_at: at }: TimelineEntry,
  since: number,
): Promise<Dated[]> {
  const repository = repositoryAt(forge);
  const comments = await commentsAt(forge, `/pulls/${pull.number}/reviews/${reviewId}/comments`);
  const own = comments.filter(({ id = 0 }) => id < entryId);
  const replies = comments
    .filter((each) => !own.includes(each))
    .map((reply) => ({ at: reply.created_at, arrival: commentEvent(repository, pull, reply) }));
  if (at < since) return replies;
  const review = await forge.get(Review, `/pulls/${pull.number}/reviews/${reviewId}`);
  return [...reviewEvents(repository, pull, review, own).map((arrival) => ({ at, arrival })), ...replies];
}

/** Those of every review, since GitHub's list for one review leaves out which lines they are on. */
const githubLineComments = (forge: ForgeConnection, pull: Issue): Promise<Comment[]> =>
  commentsAt(forge, `/pulls/${pull.number}/comments`);

const isIn =
  (reviewId: number) =>
  (comment: Comment): boolean =>
    comment.pull_request_review_id === reviewId;

async function commentsAt(forge: ForgeConnection, path: string): Promise<Comment[]> {
  const comments: Comment[] = [];
  for await (const comment of forge.list(Comment, path)) comments.push(comment);
  return comments;
}

function changeIn(
  kind: string,
  { label, body, assignee, removed_assignee }: TimelineEntry,
): Change | undefined {
  if (kind === "closed" || kind === "close") return { did: "closed" };
  if (kind === "merged" || kind === "merge_pull") return { did: "merged" };
  // Gitea's entry for a label has the body "1" if it was added.
  if (label && (kind === "labeled" || (kind === "label" && body === "1")))
    return { did: "labeled", label: label.name };
  const isAssigned = kind === "assigned" || (kind === "assignees" && !removed_assignee);
  return assignee && isAssigned ? { did: "assigned", assignee: assignee.login } : undefined;
}

/** For GitHub, whose webhooks name a review by its id. */
export async function wholeReview(forge: ForgeConnection, pull: Issue, id: number): Promise<Arrival[]> {
  const review = await forge.get(Review, `/pulls/${pull.number}/reviews/${id}`);
  const comments = (await githubLineComments(forge, pull)).filter(isIn(id));
  return reviewEvents(repositoryAt(forge), pull, review, comments);
}

/** The events with the forge's own word on their authors. Where it gives none, the payload's stands. */
export async function vetted(
  forge: ForgeConnection,
  isApp: boolean,
  arrivals: readonly Arrival[],
): Promise<Arrival[]> {
  const app = isApp ? await forge.login() : undefined;
  const access = new Map<string | null, boolean | undefined>();
  for (const author of new Set(arrivals.map(({ event }) => event.author))) {
    if (author !== null && author !== app) access.set(author, await mayWrite(forge, author));
  }
  return arrivals.map(({ event, ...rest }) => ({
    ...rest,
    event: { ...event, writeAccess: access.get(event.author) ?? event.writeAccess },
    byReeve: event.author === app,
  }));
}

async function mayWrite(forge: ForgeConnection, login: string): Promise<boolean | undefined> {
  const path = `/collaborators/${encodeURIComponent(login)}/permission`;
  const answer = await ifShown(forge.get(z.object({ permission: z.string() }), path));
  if (answer) return MAY_WRITE.includes(answer.permission);
  if (forge.kind === "github") return undefined;
  // Gitea tells only a repository's admins, but shows anybody to whom its issues can be assigned.
  return (await ifShown(forge.get(z.array(User), "/assignees")))?.some((user) => user?.login === login);
}
