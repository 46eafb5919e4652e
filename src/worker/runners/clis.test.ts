import { execFileSync } from "node:child_process";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { AGENT_CLIS, lacksAgentClis, lacksSandbox } from "../../../test/harness/agent-clis.ts";
import { callReeve, fail, hang, inOrder, say, shell } from "../../../test/harness/mock-model.ts";
import { sleeper } from "../../../test/harness/processes.ts";
import { TURN_TOKEN } from "../../../test/harness/stand-in-hub.ts";
import { openTurnBench } from "../../../test/harness/turn-bench.ts";
import { checkLogin, findAgentClis } from "./index.ts";

describe.skipIf(lacksSandbox || lacksAgentClis).each(AGENT_CLIS)("%s", (cli) => {
  test("shows the model Reeve's tools and the repository's instructions, however slow the hub is", async () => {
    const bench = await openTurnBench(cli);
    await writeFile(
      join(bench.checkout, cli === "claude" ? "CLAUDE.md" : "AGENTS.md"),
      "Indent with zebras.",
    );
    bench.hub.beforeRequest = () => sleep(800, undefined);

    await bench.run({ agent: { model: "some-model", effort: "low", permissionMode: "edit" } });
    const [first] = bench.model.requests;
    expect(first?.tools.filter((tool) => tool.includes("reeve"))).toEqual(["mcp__reeve__report"]);
    expect(first?.tools).not.toContain("AskUserQuestion");
    expect(first?.model).toBe("some-model");
    expect(first?.raw).toContain("Indent with zebras.");
    expect(first?.raw).toContain('"effort":"low"');
  });

  test("calls no model when the hub refuses its token", async () => {
    const bench = await openTurnBench(cli);

    const end = await bench.run({ token: "a-token-that-has-died" });
    expect(end).toEqual({ how: "failed", message: expect.stringContaining("could not get Reeve's tools") });
    expect(bench.model.requests).toEqual([]);
  });

  test("keeps the turn's token from the agent's commands, and off the disk", async () => {
    const bench = await openTurnBench(cli);
    bench.model.script = inOrder(callReeve("report", { text: "ok" }), shell("env; ps -Aww -o args"));

    await bench.run();
    expect(bench.model.requests.at(-1)?.results[1]).toContain("PATH=");
    expect(bench.model.requests.at(-1)?.raw).not.toContain(TURN_TOKEN);
    expect(() => execFileSync("grep", ["-rl", TURN_TOKEN, bench.folder])).toThrow();
  });

  test("resumes its session, also in another folder, and counts each turn by itself", async () => {
    const bench = await openTurnBench(cli);
    await bench.run({ prompt: "Remember the number 4711." });
    const first = bench.usage();
    const copy = join(bench.folder, "data/copy");
    await mkdir(copy);
    Object.assign(bench.confinement, { cwd: copy, writable: [copy] });
    bench.model.script = inOrder(callReeve("report", { text: "again" }));

    expect(await bench.run({ prompt: "Which was it?", runnerSession: bench.session() })).toMatchObject({
      how: "completed",
    });
    expect(bench.model.requests.at(-1)?.raw).toContain("4711");
    expect(bench.hub.reports).toEqual(["again"]);
    expect(bench.usage()).toEqual({
      inputTokens: 200,
      outputTokens: 20,
      cacheReadTokens: 2000,
      costUsd: cli === "claude" ? expect.closeTo(2 * Number(first?.costUsd), 8) : null,
    });
  });

  test("resumes a session that was stopped in the middle", async () => {
    const bench = await openTurnBench(cli);
    bench.model.script = inOrder(shell("echo 47$((5 + 6))"), hang);
    const turn = bench.start();
    await expect.poll(() => bench.model.requests.length).toBe(2);
    await expect.poll(bench.session).not.toBeNull();
    turn.stop();
    await turn.ended;
    bench.model.script = inOrder();

    expect(await bench.run({ runnerSession: bench.session() })).toMatchObject({ how: "completed" });
    expect(bench.model.requests.at(-1)?.raw).toContain("4711");
  });

  test("says so when its session is gone", async () => {
    const bench = await openTurnBench(cli);
    await bench.run();
    await rm(bench.confinement.home, { recursive: true });

    expect(await bench.run({ runnerSession: bench.session() })).toEqual({ how: "session_lost" });
  });

  test("takes steering between tool calls", async () => {
    const bench = await openTurnBench(cli);
    bench.model.script = ({ raw }) => (raw.includes("Use tabs.") ? say("Tabs it is.") : shell("sleep 0.1"));
    const turn = bench.start();
    await expect.poll(() => bench.model.requests.length).toBeGreaterThan(0);
    await turn.steer("s1", "Use tabs.");

    expect(await turn.ended).toEqual({ end: { how: "completed", reply: "Tabs it is." }, undelivered: [] });
    expect(bench.hub.events()).toContainEqual({ type: "prompt", text: "Use tabs." });
  });

  test("either answers or hands back steering that races its last reply", async () => {
    const bench = await openTurnBench(cli);
    bench.model.script = async ({ raw }) => {
      if (raw.includes("Use tabs.")) return say("Tabs it is.");
      await turn.steer("s1", "Use tabs.");
      return say("Spaces.");
    };
    const turn = bench.start();

    expect([
      { end: { how: "completed", reply: "Tabs it is." }, undelivered: [] },
      { end: { how: "completed", reply: "Spaces." }, undelivered: ["s1"] },
    ]).toContainEqual(await turn.ended);
  });

  test("hands back steering that never reached the model", async () => {
    const bench = await openTurnBench(cli);
    bench.hub.beforeRequest = () => new Promise(() => {});
    const turn = bench.start();
    await turn.steer("s1", "Use tabs.");
    turn.stop();

    expect(await turn.ended).toEqual({ end: { how: "stopped" }, undelivered: ["s1"] });
  });

  test("is not taken for stalled while a tool runs", async () => {
    const bench = await openTurnBench(cli);
    bench.waitsForPerson = true;
    bench.hub.onReport = async () => {
      await expect.poll(bench.transcript).toContain("[call mcp__reeve__report]");
      bench.waitsForPerson = false;
      await sleep(1500);
      bench.waitsForPerson = true;
      return "At last.";
    };
    bench.model.script = inOrder(callReeve("report", { text: "" }));

    expect(await bench.run({ stallSeconds: 1 })).toMatchObject({ how: "completed" });
  });

  test("succeeds when it gives its result and never exits", async () => {
    const bench = await openTurnBench(cli);
    const child = sleeper();
    const command = ["sh", "-c", `${cli} "$@"; ${child.command}`, "wrapper"];

    expect(await bench.run({ agent: { command } })).toEqual({ how: "completed", reply: "Done." });
    expect(child.isRunning()).toBe(false);
  });

  test("reports how much of the account's allowance is used", async () => {
    const bench = await openTurnBench(cli);
    const allowance = { usedPercent: 95, resetAt: (Math.floor(Date.now() / 1000) + 3600) * 1000 };
    bench.model.script = () => ({ ...say("Done."), allowance });
    Object.assign(bench.hostEnv, { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "dummy-login" });

    await bench.run();
    expect(bench.hub.progress).toContainEqual(expect.objectContaining({ allowance }));
  });

  test("reports how full its context is, by its last reply and not by all that it has spent", async () => {
    const bench = await openTurnBench(cli);
    const using = (cacheRead: number) => ({ tokens: { input: 1000, output: 0, cacheRead } });
    const percent = () => Number(bench.hub.progress.findLast((each) => each.contextPercent)?.contextPercent);
    bench.model.script = inOrder({ ...shell("true"), ...using(9000) }, { ...say("Done."), ...using(19_000) });
    await bench.run();
    const window = (20_000 / percent()) * 100;
    expect(window).toBeGreaterThan(100_000);

    bench.model.script = () => ({ ...say("Done."), ...using(Math.round(window * 0.85) - 1000) });
    expect(await bench.run({ runnerSession: bench.session() })).toMatchObject({ how: "completed" });
    expect(percent()).toBeCloseTo(85);
  });

  test("is unavailable, with the fix, when it is logged out", async () => {
    const bench = await openTurnBench(cli, { loggedOut: true });
    const fix = expect.stringMatching(new RegExp(`run \`${cli} (auth )?login\``));

    expect(await bench.run()).toEqual({ how: "unavailable", message: fix });
    expect(await checkLogin(bench.sandbox, bench.hostEnv, { runner: cli })).toEqual(fix);
  });

  test("is unavailable when the provider refuses its key", async () => {
    const bench = await openTurnBench(cli);
    bench.model.script = () => fail(401);

    expect(await checkLogin(bench.sandbox, bench.hostEnv, { runner: cli })).toBeNull();
    expect(await bench.run()).toMatchObject({ how: "unavailable" });
  });

  test("takes its provider and key from the agent's own env", async () => {
    const bench = await openTurnBench(cli, { loggedOut: true });
    const env: Record<string, string> =
      cli === "claude"
        ? { ANTHROPIC_BASE_URL: bench.model.url, ANTHROPIC_API_KEY: "the-agents-own-key" }
        : { OPENAI_BASE_URL: `${bench.model.url}/v1`, OPENAI_API_KEY: "the-agents-own-key" };

    expect(await bench.run({ agent: { env } })).toEqual({ how: "completed", reply: "Done." });
    expect(() => execFileSync("grep", ["-rl", "the-agents-own-key", bench.folder])).toThrow();
  });

  test("works with no sandbox, and leaves nothing running", async () => {
    const bench = await openTurnBench(cli, { unconfined: true });
    const child = sleeper();
    bench.hub.decide = async () => "allow";
    // A CLI may end the shell's group as soon as the shell exits, so that waits until the child has left it.
    const detach = `setsid sh -c 'touch left; exec ${child.command}' >/dev/null 2>&1 &`;
    bench.model.script = inOrder(shell(`${detach} until test -e left; do sleep 0.05; done`), async () => {
      await expect.poll(child.isRunning).toBe(true);
      return say("Started.");
    });

    expect(await bench.run({ agent: { permissionMode: "edit" } })).toEqual({
      how: "completed",
      reply: "Started.",
    });
    await expect.poll(child.isRunning).toBe(false);
  });

  test("is found on PATH, where the other is not", async () => {
    const { hostEnv } = await openTurnBench(cli, { clis: [cli] });

    const found = findAgentClis(hostEnv).filter(({ path }) => path);
    expect(found).toMatchObject([{ runner: cli, path: join(hostEnv.PATH, cli) }]);
  });
});

const OAUTH_REFUSED = "OAuth authentication is currently not allowed for this organization.";
const TIER_CAP =
  "You have reached your API usage limits: your organization has crossed its monthly API usage threshold. You will regain access on 2031-04-01 at 00:00 UTC.";
const NOT_IN_PLAN = "The 'big' model is not supported when using Codex with a ChatGPT account.";

test.skipIf(lacksSandbox || lacksAgentClis).each([
  ["claude", "an unknown model", { status: 404, message: "model: big" }, { how: "unavailable" }],
  ["claude", "a lapsed plan", { status: 403, message: OAUTH_REFUSED }, { how: "unavailable" }],
  [
    "claude",
    "a closed account",
    { status: 400, message: "This organization has been disabled." },
    { how: "unavailable" },
  ],
  ["claude", "an unpaid bill", { status: 402 }, { how: "unavailable" }],
  ["claude", "an overload", { status: 529 }, { how: "limited", resetAt: null }],
  [
    "claude",
    "a month's cap",
    { status: 429, message: TIER_CAP },
    { how: "limited", resetAt: Date.UTC(2031, 3, 1) },
  ],
  ["codex", "an unknown model", { status: 404, code: "model_not_found" }, { how: "unavailable" }],
  ["codex", "a model that the plan lacks", { status: 400, message: NOT_IN_PLAN }, { how: "unavailable" }],
  ["codex", "an empty balance", { status: 429, code: "credit_balance_exhausted" }, { how: "unavailable" }],
  ["codex", "an overload", { status: 503, code: "server_is_overloaded" }, { how: "limited", resetAt: null }],
] as const)("%s tells %s from a failure that is worth another try", async (cli, _, failure, end) => {
  const bench = await openTurnBench(cli);
  bench.model.script = () => ({ kind: "fail", ...failure });

  expect(await bench.run()).toMatchObject(end);
});

test.skipIf(lacksSandbox || lacksAgentClis)(
  "Codex does not take one model's own limit for the account's",
  async () => {
    const bench = await openTurnBench("codex");
    const allowance = { usedPercent: 95, resetAt: 4e12 };
    const headers = { "x-codex-small-primary-used-percent": "3", "x-codex-small-limit-name": "Small" };
    bench.model.script = inOrder({ ...shell("true"), allowance }, { ...say("Done."), allowance, headers });

    await bench.run();
    expect(bench.hub.progress.findLast((each) => each.allowance)?.allowance).toEqual(allowance);
  },
);

describe.skipIf(lacksSandbox || lacksAgentClis)("Claude Code alone", () => {
  test("is unavailable when it refuses to start until a person acts", async () => {
    const bench = await openTurnBench("claude");

    expect(await bench.run({ agent: { env: { HTTPS_PROXY: "::" } } })).toEqual({
      how: "unavailable",
      message: expect.stringContaining("Invalid proxy URL"),
    });
  });

  test("stops itself at the money that is left, whatever earlier turns cost", async () => {
    const bench = await openTurnBench("claude");
    bench.model.script = () => ({ ...say("Dear."), tokens: { input: 1, output: 50_000, cacheRead: 0 } });
    await bench.run();
    const costLeftUsd = Number(bench.usage()?.costUsd) / 2;
    const turn = { runnerSession: bench.session(), costLeftUsd };

    bench.model.script = inOrder(shell("true"));
    expect(await bench.run(turn)).toMatchObject({ how: "completed" });
    bench.model.script = () => ({ ...shell("true"), tokens: { input: 1, output: 10_000, cacheRead: 0 } });
    expect(await bench.run(turn)).toEqual({ how: "over_budget" });
    expect(bench.usage()?.outputTokens).toBe(30_000);
  });

  test("gives up on a 429 after a few tries of its own", async () => {
    const bench = await openTurnBench("claude");
    bench.hostEnv.CLAUDE_CODE_MAX_RETRIES = "";
    bench.model.script = () => fail(429);

    expect(await bench.run()).toMatchObject({ how: "limited" });
    expect(bench.model.requests).toHaveLength(4);
  });
});
