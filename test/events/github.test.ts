import { describe, expect, test } from "vitest";
import { DATABASES, type DatabaseKind } from "../harness/database.ts";
import { startGithub } from "../harness/github.ts";
import { by, listeningBoard, onLabel, payloadsOf } from "./senders.ts";

const HOUR_MS = 3_600_000;

/** A project on the stand-in for GitHub, which here also has issues, timelines, reviews and checks. */
async function connected(kind: DatabaseKind, { asApp = false } = {}) {
  const board = await listeningBoard(kind);
  const { owner, projectId, inner } = board;
  // Its clock is not the hub's.
  const now = () => inner.clock.now() - HOUR_MS;
  const github = await startGithub({ now: inner.clock.now });
  const payloads = payloadsOf(github.url);
  const issues = new Map<number, { issue: object; updatedAt: number; timeline: object[] }>();
  const runs: object[] = [];
  const reviews: object[] = [];
  const review = payloads.review("COMMENTED", "", 5).review;
  const lines = ["Off by one.", "And here."].map((body) => payloads.lineComment(body, 5));

  const { routes, page } = github;
  routes.get("/issues", (c) => {
    const since = Date.parse(c.req.query("since") ?? "1970");
    const changed = [...issues.values()].filter(({ updatedAt }) => updatedAt >= since);
    const response = page(
      c,
      changed.map(({ issue, updatedAt }) => ({ ...issue, updated_at: new Date(updatedAt) })),
    );
    response.headers.set("date", new Date(now()).toUTCString());
    return response;
  });
  routes.get("/issues/7", (c) => c.json(payloads.pull));
  routes.get("/issues/:number/timeline", (c) =>
    page(c, issues.get(Number(c.req.param("number")))?.timeline ?? []),
  );
  routes.get("/pulls/7/reviews", (c) => page(c, reviews));
  routes.get("/pulls/7/reviews/5", (c) => c.json(review));
  const ofAnother = payloads.lineComment("Of another review.", 4);
  routes.get("/pulls/7/comments", (c) =>
    page(
      c,
      [ofAnother, ...lines].map(({ comment }) => comment),
    ),
  );
  routes.get("/collaborators/:login/permission", (c) =>
    c.json({ permission: c.req.param("login") === "maintainer" ? "write" : "read" }),
  );
  routes.get("/commits/:sha/check-runs", async (c) => {
    const response = page(c, runs);
    return Response.json({ check_runs: await response.json() }, response);
  });

  const secret = asApp
    ? { name: "REEVE_FORGE_APP_KEY", value: github.app.privateKey }
    : { name: "REEVE_FORGE_TOKEN", value: github.token };
  await owner.call("setSecret", { projectId, ...secret });
  const forge = { kind: "github", url: github.url, ...(asApp && { appId: github.app.id }) };
  async function pass(ms: number) {
    await inner.pass(ms);
    await inner.hub.scheduler.rested();
  }
  async function setForge(more = {}) {
    await owner.call("updateProject", { projectId, forge: { ...forge, ...more } });
    await pass(0);
  }
  await setForge();
  await (await board.subscribed(payloads.pull.html_url)).end();
  return {
    board,
    github,
    payloads,
    lines,
    runs,
    /** As for a reply in a thread, the timeline says nothing of it. */
    submitReview: () => reviews.push({ ...review, submitted_at: new Date(now()) }),
    pass,
    setForge,
    hook: await board.webhook("github"),
    happen(issue: { number: number }, entry: object) {
      const timeline = [
        ...(issues.get(issue.number)?.timeline ?? []),
        { created_at: new Date(now()), ...entry },
      ];
      issues.set(issue.number, { issue, updatedAt: now(), timeline });
      return new Date(now()).toISOString();
    },
  };
}

describe.each(DATABASES)("a project on GitHub, on %s", (kind) => {
  test("the forge says who may write, and a delivery waits for it through an outage and a restart", async () => {
    const { board, github, payloads, hook, pass } = await connected(kind);
    const recover = github.fail(/permission/, "down", 100);
    await hook.send("issue_comment", payloads.comment("I only read here.", "reader"));
    await hook.send("issue_comment", payloads.comment("Rename it."));
    expect(await board.deliveries()).toMatchObject(
      [1, 2].map(() => ({ waiting: true, note: expect.stringContaining("502") })),
    );
    recover();
    await board.inner.restart();
    await pass(HOUR_MS);
    expect(await board.effects()).toEqual(["stranger", "woke"]);
  });

  test("a review and its line comments are one event, and the App's own words none", async () => {
    const { board, payloads, hook, lines } = await connected(kind, { asApp: true });
    await hook.send("issue_comment", payloads.comment("Pushed.", "reeve[bot]"));
    for (const line of lines) await hook.send("pull_request_review_comment", line);
    await hook.send("pull_request_review", payloads.review("commented", null, 5));
    expect(await board.effects()).toEqual(["own", "woke"]);
    const { prompt } = (await board.turn()).spec;
    expect(prompt).toContain("src/a.js:3\nOff by one.\n\nsrc/a.js:3\nAnd here.");
    expect(prompt).not.toContain("Of another review.");
  });

  test("polling starts nothing for history, and counts once what a webhook brings too", async () => {
    const { board, payloads, hook, happen, pass, setForge, runs, submitReview } = await connected(kind);
    await board.owner.call("setRoutingRules", { rules: [onLabel("agent")] });
    const label = { event: "labeled", label: { name: "agent" }, actor: by("maintainer").user };
    const before = happen(payloads.issue(2), label);
    happen(payloads.pull, { event: "commented", ...payloads.comment("Long ago.").comment });
    await pass(5000);
    await setForge({ pollSeconds: 60 });

    const [early, late] = [payloads.comment("Webhook first."), payloads.comment("Poll first.")];
    await hook.send("issue_comment", early);
    for (const { comment } of [early, late]) happen(payloads.pull, { event: "commented", ...comment });
    submitReview();
    happen(payloads.issue(2), { event: "mentioned" });
    const at = happen(payloads.issue(3), label);
    const check = payloads.failedCheck((await board.task()).head);
    // The failure is on the second page.
    runs.push(...Array(100).fill({ ...check.check_run, id: 2, conclusion: "success", completed_at: at }));
    runs.push({ ...check.check_run, completed_at: at }, { ...check.check_run, id: 1, completed_at: before });
    await pass(60_000);
    await hook.send("issue_comment", late);
    await hook.send("issues", payloads.labeled(3, "agent", "maintainer", at));
    await hook.send("check_run", check);
    await pass(60_000);
    expect(await board.deliveries()).toMatchObject([
      { webhookId: hook.id, event: { text: "Webhook first." } },
      { webhookId: null, event: { text: "Poll first." }, tasks: [{ effect: "woke" }] },
      { event: { type: "review_comment" }, tasks: [{ effect: "woke" }] },
      { event: { attributes: { number: "3" } }, tasks: [{ effect: "created" }] },
      { event: { type: "check.failed" }, tasks: [{ effect: "woke" }] },
    ]);
  });
});

test("a quiet repository is polled with conditional requests, a limit is waited out, and no page is lost", async () => {
  const { board, github, payloads, happen, pass, setForge } = await connected("sqlite");
  await setForge({ pollSeconds: 60 });
  const issueRequests = () => github.requests.splice(0).filter((line) => line.includes("/issues"));
  issueRequests();
  await pass(60_000);
  expect(issueRequests()).toEqual(["GET /issues 304"]);

  github.fail(/\/issues$/, "rate_limit");
  for (let number = 10; number < 45; number++)
    happen(payloads.issue(number), { event: "closed", actor: by("maintainer").user });
  await pass(60_000);
  await pass(HOUR_MS / 2);
  expect(issueRequests()).toEqual(["GET /issues 403"]);
  expect((await board.owner.call("listWebhooks")).polls).toMatchObject([
    { problem: expect.stringContaining("limiting") },
  ]);
  await pass(HOUR_MS / 2);
  expect(await board.deliveries()).toHaveLength(35);

  await setForge();
  issueRequests();
  await pass(HOUR_MS);
  expect(issueRequests()).toEqual([]);
});
