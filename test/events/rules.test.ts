import { describe, expect, test } from "vitest";
import { HOUR_MS } from "../../src/hub/features/calendar/index.ts";
import { MAX_STARTED_PER_HOUR } from "../../src/hub/features/routing/file.ts";
import { DATABASES } from "../harness/database.ts";
import { listeningBoard, onLabel, PULL, payloadsOf, SHOP } from "./senders.ts";

const { comment, failedCheck, labeled, repository } = payloadsOf();

describe.each(DATABASES)("routing rules on %s", (kind) => {
  test("a label files one task, which is subscribed and has the issue only as a quote", async () => {
    const board = await listeningBoard(kind);
    const create = { flow: "solo", agent: "builder", namespace: "triage" };
    await board.owner.call("setRoutingRules", { rules: [onLabel("agent", create)] });
    const github = await board.webhook("github");
    await github.send("issues", labeled(3, "bug"));
    // An issue's template can put a label on it in its author's name.
    await github.send("issues", labeled(4, "agent", "stranger"));
    await github.send("issues", labeled(3, "agent"));
    expect(await board.task()).toMatchObject({
      title: "Logins are slow",
      source: "event",
      flow: "solo",
      namespace: "triage",
      links: [{ url: `${SHOP}/issues/3`, subscribed: true }],
    });
    const turn = await board.turn();
    await expect(turn.spec.prompt).toMatchFileSnapshot("../hub/__snapshots__/prompts/filed-by-event.md");
    await turn.end();
    await board.owner.call("archiveTask", { taskId: "T-1" });
    await github.send("issues", labeled(3, "agent", "maintainer", "2030-01-08T10:00:00Z"));
    expect(await board.deliveries()).toMatchObject([
      { hit: null, tasks: [] },
      { hit: null, note: "Its author has no write access." },
      { hit: { number: 1 }, tasks: [{ taskId: "T-1", effect: "created" }] },
      { hit: { number: 1 }, tasks: [], note: "This rule has already filed T-1 for it." },
    ]);
  });

  test("the first rule that matches wins, ahead of the defaults, and a dry run changes nothing", async () => {
    const board = await listeningBoard(kind);
    await (await board.subscribed()).end();
    const rules = [
      { type: "comment", conditions: [{ attr: "text", op: "prefix", value: "FYI" }] },
      {
        type: "comment",
        conditions: [{ attr: "text", op: "contains", value: "@reeve" }],
        wake: true,
        create: {},
      },
    ];
    await board.owner.call("setRoutingRules", { rules });
    const preview = (text: string, more = {}) =>
      board.owner.call("previewRouting", { source: "github", type: "comment", url: PULL, text, ...more });
    expect([
      await preview("FYI @reeve"),
      await preview("Ask @reeve"),
      await preview("Ask @reeve", { url: `${SHOP}/issues/1` }),
      await preview("FYI", { rules: [] }),
    ]).toMatchObject([
      { hit: { number: 1 }, tasks: [{ effect: "recorded" }] },
      { hit: { number: 2 }, tasks: [{ effect: "woke" }] },
      { hit: { number: 2 }, tasks: [{ taskId: "T-2", effect: "created" }] },
      { hit: { number: null }, tasks: [{ effect: "woke" }] },
    ]);
    expect([await board.effects(), await board.offers(), await board.task("T-2")]).toEqual([
      [],
      [],
      undefined,
    ]);
    await (await board.webhook("github")).send("issue_comment", comment("FYI @reeve"));
    expect([await board.effects(), await board.offers()]).toEqual([["recorded"], []]);
  });

  test("a rule that cannot work is refused, and one that has ceased to says why", async () => {
    const board = await listeningBoard(kind);
    const set = (rule: object) => board.owner.call("setRoutingRules", { rules: [{}, rule] });
    await expect(set({ type: "issue.labelled" })).rejects.toThrow(/Rule 2: .*issue\.labeled/);
    await expect(set(onLabel("agent", { agent: "reviewer" }))).rejects.toThrow(/builder's seat/);
    await board.owner.call("setRoutingRules", { rules: [onLabel("agent")] });
    await board.owner.call("createProject", { name: "other", repo: "/other" });
    expect(await (await board.webhook("github")).send("issues", labeled(3, "agent"))).toMatchObject({
      status: 200,
    });
    expect(await board.deliveries()).toMatchObject([
      { note: expect.stringMatching(/No task could be filed.*several projects/) },
    ]);
  });
});

test("a rule follows its agent to a new name", async () => {
  const board = await listeningBoard("sqlite");
  await board.owner.call("setRoutingRules", { rules: [onLabel("agent", { agent: "builder" })] });
  await board.owner.call("updateAgent", { agentId: "builder", name: "smith" });
  await (await board.webhook("github")).send("issues", labeled(3, "agent"));
  expect(await board.task()).toMatchObject({ assignee: "smith" });
});

test("a failed check files a task for a commit of the repository's own, and none for a fork's", async () => {
  const board = await listeningBoard("sqlite");
  await board.owner.call("setRoutingRules", { rules: [{ type: "check.failed", create: {} }] });
  const github = await board.webhook("github");
  for (const branch of [null, "main"]) {
    const { check_run: run, ...rest } = failedCheck(`run_${branch}`);
    const check_suite = { head_branch: branch };
    await github.send("check_run", { ...rest, check_run: { ...run, check_suite, pull_requests: [] } });
    const branches = branch ? [{ name: branch }] : [];
    await github.send("status", { repository, id: 1, sha: `status_${branch}`, state: "failure", branches });
  }
  const fork = { tasks: [], note: "Its commit is from a fork, so it files no task." };
  const own = { tasks: [{ effect: "created" }] };
  expect(await board.deliveries()).toMatchObject([fork, fork, own, own]);
});

test("past an hourly limit, what events file waits in the backlog", async () => {
  const board = await listeningBoard("sqlite", { settings: { paused: true } });
  await board.owner.call("setRoutingRules", { rules: [onLabel("agent")] });
  const github = await board.webhook("github");
  const last = MAX_STARTED_PER_HOUR;
  for (let number = 1; number <= last + 1; number++) await github.send("issues", labeled(number, "agent"));
  await board.inner.pass(HOUR_MS);
  await github.send("issues", labeled(last + 2, "agent"));
  const tasks = await Promise.all([0, 1, 2].map((more) => board.task(`T-${last + more}`)));
  expect(tasks.map(({ step }) => step)).toEqual(["build", "backlog", "build"]);
});

test("Jira's labels and assignments are events, its staff's comments wake, and its customers' do not", async () => {
  const board = await listeningBoard("sqlite");
  await board.owner.call("setRoutingRules", { rules: [onLabel("agent", { flow: "solo" })] });
  const jira = await board.webhook("jira");
  const site = "https://acme.atlassian.net";
  const issue = {
    self: `${site}/rest/api/2/issue/10002`,
    key: "SHOP-12",
    fields: { summary: "Slow logins", description: null },
  };
  const user = (accountType: string) => ({ displayName: `An ${accountType} account`, accountType });
  const commented = (id: string, accountType: string, body: unknown) =>
    jira.send("", {
      webhookEvent: "comment_created",
      issue,
      comment: { id, author: user(accountType), body },
    });
  const items = [
    { field: "labels", fromString: "bug", toString: "agent bug" },
    { field: "assignee", fromString: null, toString: "Support" },
  ];
  await jira.send("", {
    webhookEvent: "jira:issue_updated",
    timestamp: 1,
    user: user("atlassian"),
    issue,
    changelog: { items },
  });
  await (await board.turn()).end();
  const asServerSends = { webhookEvent: "comment_created", comment: { id: "1", body: "On no issue." } };
  expect(await jira.send("", asServerSends)).toMatchObject({ status: 200 });
  await commented("1", "customer", "Give me a refund.");
  await commented("2", "atlassian", "Done.\n(Reeve task T-1)");
  await commented("3", "atlassian", {
    type: "doc",
    content: [{ type: "paragraph", content: [{ type: "text", text: "Only on Safari." }] }],
  });
  expect(await board.effects()).toEqual(["created", "recorded", "stranger", "own", "woke"]);
  expect((await board.task()).links).toMatchObject([{ url: `${site}/browse/SHOP-12` }]);
  const { prompt } = (await board.turn()).spec;
  expect([prompt.includes("Only on Safari."), prompt.includes("refund")]).toEqual([true, false]);
});
