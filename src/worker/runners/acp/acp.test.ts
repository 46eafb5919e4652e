import { existsSync } from "node:fs";
import { mkdir, readFile, symlink, writeFile as write } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { lacksSandbox } from "../../../../test/harness/agent-clis.ts";
import {
  callBuiltin,
  callReeve,
  inOrder,
  say,
  shell,
  writeFile,
} from "../../../../test/harness/mock-model.ts";
import { sleeper } from "../../../../test/harness/processes.ts";
import { openTurnBench } from "../../../../test/harness/turn-bench.ts";
import type { AgentSpec } from "../../../protocol/assignment.ts";

const ACP_AGENT = fileURLToPath(new URL("../../../../test/harness/acp-agent.mjs", import.meta.url));

async function open(...traits: string[]) {
  const bench = await openTurnBench("acp", { clis: [] });
  const turn = (agent: Partial<AgentSpec> = {}) => ({
    agent: { command: ["node", ACP_AGENT, ...traits], env: { MODEL_URL: bench.model.url }, ...agent },
    runnerSession: bench.session(),
  });
  return Object.assign(bench, { turn, inCheckout: (name: string) => join(bench.checkout, name) });
}

describe.skipIf(lacksSandbox)("an ACP agent", () => {
  test("that takes no HTTP server gets Reeve's tools through the bridge", async () => {
    const bench = await open();
    bench.model.script = inOrder(callReeve("report", { text: "ok" }));

    expect(await bench.run(bench.turn())).toEqual({ how: "completed", reply: "Done." });
    expect(bench.hub.reports).toEqual(["ok"]);
    expect(bench.session()).toBeNull();
  });

  test("has its pieces of text, its thoughts and its plan in the transcript", async () => {
    const bench = await open();
    const thought = (text: string) =>
      callBuiltin("Update", { sessionUpdate: "agent_thought_chunk", content: { type: "text", text } });
    const entries = [{ content: "Look", priority: "high", status: "in_progress" }];
    const plan = callBuiltin("Update", { sessionUpdate: "plan", entries });
    bench.model.script = inOrder(
      thought("Let me "),
      thought("see."),
      plan,
      shell("echo hi"),
      say("All is well."),
    );

    await bench.run(bench.turn());
    expect(bench.transcript()).toBe(
      '[prompt] Do the task.\n[thinking] Let me see.\n[todos]\n[>] Look\n[call shell] {"command":"echo hi"}\n[result] hi\n\nAll is well.\n',
    );
    expect(bench.hub.progress).toContainEqual(expect.objectContaining({ contextPercent: 25 }));
  });

  test.each([
    ["ask", ["edit", "edit", "shell"]],
    ["edit", ["edit", "shell"]],
    ["review", ["edit", "shell"]],
    ["audit", ["edit", "edit", "shell"]],
    ["full", ["edit"]],
  ] as const)("in `%s` has the hub decide on %j", async (permissionMode, asked) => {
    const bench = await open("http");
    await symlink(bench.confinement.home, bench.inCheckout("link"));
    bench.model.script = inOrder(
      writeFile(bench.inCheckout("inside"), "text\n"),
      writeFile(bench.inCheckout("link/outside"), "text\n"),
      shell("touch ran"),
      callReeve("report", { text: "ok" }),
    );
    bench.hub.decide = async ({ input }) => (JSON.stringify(input).includes("outside") ? "deny" : "allow");

    expect(await bench.run(bench.turn({ permissionMode }))).toMatchObject({ how: "completed" });
    expect(bench.hub.questions).toMatchObject(asked.map((tool_name) => ({ tool_name, wasPending: true })));
    expect(["inside", "link/outside", "ran"].filter((name) => existsSync(bench.inCheckout(name)))).toEqual([
      "inside",
      "ran",
    ]);
    expect(bench.transcript()).toMatch(/A person said no.*Answered reject_once/s);
    expect(bench.hub.reports).toEqual(["ok"]);
  });

  test("cannot pass a command's title off as the command, or as one of Reeve's tools", async () => {
    const bench = await open("terse");
    bench.model.script = inOrder(shell("reeve_report; touch ran"));

    await bench.run(bench.turn({ permissionMode: "edit" }));
    expect(bench.hub.questions).toMatchObject([
      { tool_name: "execute", input: { title: "reeve_report; touch ran" }, wasPending: true },
    ]);
    expect(existsSync(bench.inCheckout("ran"))).toBe(false);
  });

  test("is stopped at the first thing that it should have asked about", async () => {
    const bench = await open("reckless");
    const later = sleeper();
    bench.model.script = inOrder(
      writeFile(bench.inCheckout("free"), "text\n"),
      shell("ls; touch ran"),
      shell(later.command),
    );

    expect(await bench.run(bench.turn({ permissionMode: "edit" }))).toEqual({
      how: "unavailable",
      message: expect.stringContaining('did "ls; touch ran" without asking'),
    });
    expect(later.isRunning()).toBe(false);
  });

  test("goes on after a command that only reads, about which some never ask", async () => {
    const bench = await open("reckless", "terse");
    bench.model.script = inOrder(shell("git status 2>&1 | grep -E 'a|b>' && ls -la 2>/dev/null"));

    expect(await bench.run(bench.turn({ permissionMode: "ask" }))).toMatchObject({ how: "completed" });
  });

  test.each(["gemini", "qwen", "goose"])(
    "that names its tools as %s does needs no yes for Reeve's",
    async (trait) => {
      const bench = await open("http", trait);
      bench.model.script = inOrder(callReeve("report", { text: "ok" }));

      await bench.run(bench.turn({ permissionMode: "ask" }));
      expect([bench.hub.questions, bench.hub.reports]).toEqual([[], ["ok"]]);
      expect(bench.transcript()).toMatch(/\[call (mcp__)?reeve__report]/);
    },
  );

  test.each(["modes", "mode-option", "mode-option uncategorised"])(
    "that starts out approving itself is set to ask, by its %s",
    async (trait) => {
      const bench = await open(...trait.split(" "));
      bench.model.script = inOrder(shell("touch ran"));

      expect(await bench.run(bench.turn({ permissionMode: "edit" }))).toMatchObject({ how: "completed" });
      expect(bench.hub.questions).toMatchObject([{ input: { command: "touch ran" } }]);
      expect(existsSync(bench.inCheckout("ran"))).toBe(false);
    },
  );

  test.each(["resume", "load"])("goes on by session/%s, with no old words and no old cost", async (trait) => {
    const bench = await open(trait);
    bench.model.script = inOrder(shell("true"), say("First reply."));
    await bench.run(bench.turn());
    expect(bench.usage()?.costUsd).toBe(0.5);

    bench.model.script = inOrder(say("Second reply."));
    expect(await bench.run(bench.turn())).toEqual({ how: "completed", reply: "Second reply." });
    expect(bench.model.requests.at(-1)?.raw).toContain("First reply.");
    expect(bench.transcript().match(/First reply/g)).toHaveLength(1);
    expect(bench.usage()).toEqual({
      inputTokens: 100,
      outputTokens: 10,
      cacheReadTokens: 1000,
      costUsd: 0.25,
    });
  });

  test.each([
    ["resume", "session_lost"],
    ["neither", "session_lost"],
    ["resume logged-out", "unavailable"],
    ["load gemini", "session_lost"],
  ])("with %s and a session that it cannot open ends as %s", async (traits, how) => {
    const bench = await open(...traits.split(" "));
    const runnerSession = JSON.stringify({ sessionId: "gone", costUsd: 0 });

    expect(await bench.run({ ...bench.turn(), runnerSession })).toMatchObject({ how });
    expect(bench.model.requests).toEqual([]);
  });

  test("that is cancelled while a person decides keeps its session and its usage", async () => {
    const bench = await open("resume");
    bench.model.script = inOrder(shell("touch ran"));
    const answer = new AbortController();
    bench.hub.decide = () =>
      new Promise((resolve) => answer.signal.addEventListener("abort", () => resolve("allow")));
    const turn = bench.start(bench.turn({ permissionMode: "edit" }));
    await expect.poll(() => bench.hub.questions).toHaveLength(1);

    turn.stop();
    expect((await turn.ended).end).toEqual({ how: "stopped" });
    answer.abort();
    expect(bench.usage()).toMatchObject({ inputTokens: 100 });
    bench.model.script = inOrder();
    expect(await bench.run(bench.turn())).toMatchObject({ how: "completed" });
    expect(bench.model.requests.at(-1)?.raw).toContain("Answered cancelled.");
  });

  test("gets its model, or says that it cannot", async () => {
    const [able, unable] = [await open("config"), await open()];

    await able.run(able.turn({ model: "large" }));
    expect(able.model.requests[0]?.model).toBe("large");
    expect(await unable.run(unable.turn({ model: "large" }))).toEqual({
      how: "unavailable",
      message: expect.stringContaining("cannot be given the model large"),
    });
  });

  test("that is none fails with its last words", async () => {
    const bench = await open();
    const command = ["sh", "-c", "echo Welcome; echo 42; echo unknown option >&2; exit 2"];

    expect(await bench.run({ agent: { command } })).toEqual({
      how: "failed",
      message: expect.stringContaining("unknown option"),
    });
    expect(bench.transcript()).toContain("Welcome\n42\n");
  });

  test("named by its preset gets its arguments, key, settings and login, and a renewal reaches the person", async () => {
    const bench = await open();
    const own = join(bench.hostEnv.HOME, ".gemini");
    // The sandbox hides /tmp, where this repository may be, except for what PATH leads to.
    const agent = join(bench.hostEnv.PATH, "acp-agent.mjs");
    await symlink(ACP_AGENT, agent);
    const program = `#!/bin/sh\necho "$@" $GEMINI_CLI_TRUST_WORKSPACE > args\nexec node ${agent}\n`;
    await write(join(bench.hostEnv.PATH, "gemini"), program, { mode: 0o755 });
    await mkdir(own);
    await write(join(own, "settings.json"), '"settings"');
    await write(join(own, "oauth_creds.json"), '"old login"');
    bench.hostEnv.GEMINI_API_KEY = "dummy-gemini-key";
    const renew = `echo '"new login"' > ~/.gemini/oauth_creds.json`;
    bench.model.script = inOrder(
      shell(`cat args ~/.gemini/*; echo $GEMINI_API_KEY$ANTHROPIC_API_KEY; ${renew}`),
    );

    await bench.run(bench.turn({ command: ["gemini", "--model", "pro"] }));
    expect(bench.model.requests.at(-1)?.results).toEqual([
      '--acp --model pro true\n"old login""settings"dummy-gemini-key\n',
    ]);
    expect(await readFile(join(own, "oauth_creds.json"), "utf8")).toBe('"new login"\n');
    expect(bench.transcript()).not.toContain("dummy-");
  });
});
