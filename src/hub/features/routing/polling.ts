import { z } from "zod";
import { finder } from "../../db/prepared.ts";
import type { ActionCall, Call, OpenCall } from "../../gate/call.ts";
import { findTasks } from "../board/index.ts";
import { DAY_MS } from "../calendar/index.ts";
import { type ErrandKind, hurryErrand } from "../errands/index.ts";
import { type ForgeConnection, type ForgeProject, openForge, readConditionally } from "../forges/index.ts";
import { pullRequestSubscriptions } from "../links/index.ts";
import { findProject, loadProjects } from "../projects/index.ts";
import { type Arrival, Moment } from "./arrival.ts";
import { takeIn, wasSeen } from "./deliveries.ts";
import { CheckRun, checkRunEvents, Issue, Status, statusEvents } from "./forge-events.ts";
import { ifShown, newsOf, repositoryAt, vetted } from "./forge-news.ts";
import { headsOf } from "./wake.ts";

/** Each poll looks back this far, since a forge may list a change a little after the time that it gives it. */
const OVERLAP_MS = 30_000;
/** A smaller difference between the clocks is only the rounding of the `Date` header, and the way here. */
const MIN_SKEW_MS = 3000;

const pollRows = finder("polls");

const Statuses = z.object({ statuses: z.array(Status.extend({ created_at: Moment })).nullish() });
const CheckRuns = z.object({ check_runs: z.array(CheckRun.extend({ completed_at: Moment })) });

type Poll = { projectId: string; url: string; seconds: number };

/** The projects whose polling has been switched on or changed since it was last started. */
export async function pollsToStart(call: Call): Promise<Poll[]> {
  const wanted = (await loadProjects(call)).flatMap(({ id, forge }) =>
    forge?.pollSeconds ? [{ projectId: id, url: forge.url, seconds: forge.pollSeconds }] : [],
  );
  if (wanted.length === 0) return [];
  const started = await pollRows(call.sql, { workspaceId: call.workspace.id });
  const isSame = (a: Poll, b: Poll): boolean =>
    a.projectId === b.projectId && a.url === b.url && a.seconds === b.seconds;
  return wanted.filter((poll) => !started.some((each) => isSame(each, poll)));
}

export async function startPolls(call: ActionCall): Promise<void> {
  const workspaceId = call.workspace.id;
  for (const poll of await pollsToStart(call)) {
    const [before] = await pollRows(call.sql, { workspaceId, projectId: poll.projectId, url: poll.url });
    const stored = { ...poll, beganAt: before?.beganAt ?? call.now, since: before?.since ?? null };
    await call.sql
      .insertInto("polls")
      .values({ workspaceId, ...stored })
      .onConflict((conflict) => conflict.columns(["workspaceId", "projectId"]).doUpdateSet(stored))
      .execute();
    await hurryErrand(call, pollForge.name, poll.projectId);
  }
}

export const pollForge: ErrandKind = {
  name: "poll",
  async perform(call, projectId) {
    const settings = (await findProject(call, projectId))?.forge;
    const [poll] = await pollRows(call.sql, { workspaceId: call.workspace.id, projectId });
    if (!poll || !settings?.pollSeconds || settings.url !== poll.url) {
      if (poll)
        await call.write(({ sql }) =>
          sql.deleteFrom("polls").where("projectId", "=", projectId).where("url", "=", poll.url).execute(),
        );
      return undefined;
    }
    const project = { id: projectId, forge: settings };
    const forge = await openForge(call, project);
    const origin = { source: settings.kind, webhookId: null, projectId };
    async function take(found: readonly Arrival[]): Promise<void> {
      const fresh: Arrival[] = [];
      for (const arrival of found) if (!(await wasSeen(call, arrival))) fresh.push(arrival);
      if (fresh.length === 0) return;
      const arrivals = await vetted(forge, project.forge.appId !== undefined, fresh);
      await call.write((inside) => takeIn(inside, origin, arrivals));
    }

    const since = poll.since ?? byForgeClock(call, poll.beganAt, await askTheTime(call, project));
    const { issues, at } = await changedSince(call, project, forge, since);
    const began = byForgeClock(call, poll.beganAt, at);
    for (const issue of issues) await take((await ifShown(newsOf(forge, issue, since))) ?? []);
    // While nothing changes the request stays the same, and so can be answered with 304.
    const next = issues.length > 0 ? Math.max(since, at - OVERLAP_MS) : since;
    if (next !== poll.since)
      await call.write(({ sql }) =>
        sql
          .updateTable("polls")
          .set({ since: next })
          .where("projectId", "=", projectId)
          .where("url", "=", poll.url)
          .execute(),
      );
    await take(await failedChecks(call, project, forge, began));
    return call.services.clock.now() + settings.pollSeconds * 1000;
  },
};

const askTheTime = async (call: OpenCall, project: ForgeProject): Promise<number> =>
  (await readConditionally(call, project, z.unknown(), "/issues", { per_page: "1", limit: "1" })).at;

/** A time of the hub's as the forge has it, to the second. `forgeNow` is what the forge has just told. */
function byForgeClock({ services }: Call, time: number, forgeNow: number): number {
  const skew = forgeNow - services.clock.now();
  return Math.floor((time + (Math.abs(skew) < MIN_SKEW_MS ? 0 : skew)) / 1000) * 1000;
}

/** Issues and pull requests, which both forges list together, in the order of their last change. */
async function changedSince(
  call: OpenCall,
  project: ForgeProject,
  forge: ForgeConnection,
  since: number,
): Promise<{ issues: Issue[]; at: number }> {
  const query = { state: "all", since: new Date(since).toISOString().replace(/\.\d+/, "") };
  const { body, hasMore, at } = await readConditionally(call, project, z.array(Issue), "/issues", query);
  const issues = hasMore ? [] : body;
  if (hasMore) for await (const issue of forge.list(Issue, "/issues", query)) issues.push(issue);
  return { issues: issues.sort((a, b) => a.updated_at - b.updated_at), at };
}

/** A check changes no issue, so it is looked for on the head of each task that has lately had a pull request. */
async function failedChecks(
  call: OpenCall,
  project: ForgeProject,
  forge: ForgeConnection,
  began: number,
): Promise<Arrival[]> {
  const repository = repositoryAt(forge);
  const pulls = await pullRequestSubscriptions(call, repository.url);
  const tasks = await findTasks(call, {
    id: pulls.map(({ taskId }) => taskId),
    updatedAt: { after: call.now - DAY_MS },
  });
  const found: Arrival[] = [];
  const unlanded = tasks.filter(({ facts }) => facts.landed === null && facts.step !== "cancelled");
  for (const sha of unlanded.flatMap(headsOf)) {
    const read = <Shape extends z.ZodType>(shape: Shape, what: string): Promise<z.output<Shape>[]> =>
      pagesOf(call, project, shape, `/commits/${sha}/${what}`);
    const statuses = (await read(Statuses, "status")).flatMap((page) => page.statuses ?? []);
    const runs =
      forge.kind === "github" ? (await read(CheckRuns, "check-runs")).flatMap((page) => page.check_runs) : [];
    found.push(
      ...statuses.flatMap((status) =>
        status.created_at >= began ? statusEvents(repository, sha, status) : [],
      ),
      ...runs.flatMap((run) => (run.completed_at >= began ? checkRunEvents(repository, run) : [])),
    );
  }
  return found;
}

/** Each by a conditional request of its own. */
async function pagesOf<Shape extends z.ZodType>(
  call: OpenCall,
  project: ForgeProject,
  shape: Shape,
  path: string,
): Promise<z.output<Shape>[]> {
  const pages: z.output<Shape>[] = [];
  for (;;) {
    const query = { per_page: "100", limit: "50", page: `${pages.length + 1}` };
    const reading = await ifShown(readConditionally(call, project, shape, path, query));
    if (reading) pages.push(reading.body);
    if (!reading?.hasMore) return pages;
  }
}
