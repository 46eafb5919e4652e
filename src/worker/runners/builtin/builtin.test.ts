import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, symlink, writeFile as write } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lacksSandbox } from "../../../../test/harness/agent-clis.ts";
import {
  type Conversation,
  callBuiltin,
  callReeve,
  contextFull,
  fail,
  inOrder,
  MODEL_KEY,
  type Script,
  type Step,
  say,
  shell,
  together,
  usageLimit,
  writeFile,
} from "../../../../test/harness/mock-model.ts";
import { sleeper } from "../../../../test/harness/processes.ts";
import { TURN_TOKEN } from "../../../../test/harness/stand-in-hub.ts";
import { openTurnBench, type TurnOptions } from "../../../../test/harness/turn-bench.ts";
import { type ModelSpec, PROVIDERS, type Provider } from "../../../protocol/models.ts";
import { WORKBENCH_DEFAULTS } from "../../../protocol/workbench.ts";

const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** One step for each request, whatever that holds. */
const oneByOne =
  (...steps: (Step | Script)[]): Script =>
  (conversation) => {
    const step = steps.shift() ?? say("Done.");
    return typeof step === "function" ? step(conversation) : step;
  };

const isSummary = ({ prompt }: Conversation) => prompt.includes("Write the summary now.");

async function open(provider: Provider = "anthropic", more: Partial<ModelSpec> = {}) {
  const bench = await openTurnBench("builtin");
  const builtin = {
    model: bench.model.spec(provider, more),
    imageModel: null,
    workbench: WORKBENCH_DEFAULTS,
  };
  const { start, run } = bench;
  return Object.assign(bench, {
    builtin,
    start: (turn: TurnOptions = {}) => start({ builtin, ...turn }),
    run: (turn: TurnOptions = {}) => run({ builtin, ...turn }),
    last: () => bench.model.requests.at(-1) as Conversation,
  });
}

describe.skipIf(lacksSandbox).each(PROVIDERS)("the built-in agent on %s", (provider) => {
  test("asks again after a stream cut short or a short 429, and runs no call of the lost reply", async () => {
    const bench = await open(provider);
    bench.model.script = oneByOne(
      { ...shell("touch lost"), cut: "ended" },
      usageLimit(Date.now()),
      shell("touch kept"),
    );

    expect(await bench.run()).toEqual({ how: "completed", reply: "Done." });
    expect(["lost", "kept"].filter((name) => existsSync(join(bench.checkout, name)))).toEqual(["kept"]);
    expect(bench.transcript()).toMatch(/Trying again.*answered 429.*Trying again/s);
  });

  test("tells the model what was wrong with a call, and goes on", async () => {
    const bench = await open(provider);
    // Google sends arguments as a value, so they cannot be broken JSON.
    const broken = provider === "google" ? "[1]" : '{"command": "touch made';
    bench.model.script = inOrder(
      callBuiltin("bash", broken),
      callBuiltin("bash", { comand: "touch made" }),
      callBuiltin("bsah", { command: "touch made" }),
    );

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(bench.last().results).toEqual([
      expect.stringContaining("not one JSON object"),
      expect.stringContaining('Did you mean "command"?'),
      expect.stringContaining('Did you mean "bash"?'),
    ]);
    expect(existsSync(join(bench.checkout, "made"))).toBe(false);
  });

  test("goes on from a summary when the provider says that the context is full", async () => {
    const bench = await open(provider);
    bench.model.script = oneByOne(
      shell("echo an old $((1 + 1))nd result"),
      callBuiltin("todowrite", { todos: [{ id: "1", content: "Polish it", status: "pending" }] }),
      contextFull,
      contextFull,
      say("The summary."),
    );

    expect(await bench.run({ prompt: "Make it shine." })).toEqual({ how: "completed", reply: "Done." });
    expect(bench.model.requests.find(isSummary)?.prompt).toContain("echo an old");
    expect(bench.last().entries).toHaveLength(1);
    expect(bench.last().prompt).toMatch(/Make it shine\..*The summary\..*\[ \] Polish it/s);
    expect(bench.last().raw).not.toContain("an old 2nd result");
    expect(bench.hub.events()).toContainEqual({ type: "todos", text: "[ ] Polish it" });
  });

  test("is shown an image, and resumes with all that was sent before unchanged", async () => {
    const bench = await open(provider, { images: true });
    await write(join(bench.checkout, "dot.png"), Buffer.from(PNG, "base64"));
    bench.model.script = inOrder(callBuiltin("view_image", { path: "dot.png" }), say("A dot."));
    await bench.run();
    expect(bench.last().raw).toContain(PNG);
    bench.model.script = inOrder(shell("true"));
    await bench.run({ prompt: "Again.", runnerSession: bench.session() });

    const sent = bench.model.requests.map(({ raw }) => {
      const { messages, input, contents, ...rest } = JSON.parse(raw.replace(/,"cache_control":{[^}]*}/g, ""));
      return { rest, history: messages ?? input ?? contents };
    });
    expect(sent).toHaveLength(4);
    for (const [index, { rest, history }] of sent.slice(0, -1).entries()) {
      expect(sent[index + 1]?.rest).toEqual(rest);
      expect(sent[index + 1]?.history.slice(0, history.length)).toEqual(history);
    }
    if (provider === "anthropic") expect(bench.last().raw.match(/cache_control/g)).toHaveLength(2);
  });
});

describe.skipIf(lacksSandbox)("the built-in agent", () => {
  test("sends signed thinking back only with the system prompt and tools that it was signed for", async () => {
    const bench = await open();
    bench.model.script = oneByOne({ ...say("Hello."), signature: "signed-thought" });
    await bench.run();
    await bench.run({ runnerSession: bench.session() });
    expect(bench.last().raw).toContain("signed-thought");

    await write(join(bench.checkout, "AGENTS.md"), "Indent with zebras.");
    await bench.run({ runnerSession: bench.session() });
    expect(bench.last().raw).not.toContain("signed-thought");
    expect(bench.last().entries).toContainEqual({ kind: "assistant", text: "Hello." });
  });

  test("sends a compatible server back the signature of a call", async () => {
    const bench = await open("openai-compatible");
    bench.model.script = inOrder({ ...shell("true"), signature: "signed-thought" });

    await bench.run();
    expect(bench.last().raw).toContain('"thought_signature":"signed-thought"');
  });

  test("writes a text that holds Unicode's line and paragraph separators", async () => {
    const bench = await open();
    const file = join(bench.checkout, "poem.txt");
    bench.model.script = inOrder(writeFile(file, "one\u2028two\u2029three"));

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(await readFile(file, "utf8")).toBe("one\u2028two\u2029three");
  });

  test("leaves an overload that lasts for the hub to wait out", async () => {
    const bench = await open();
    bench.model.script = () => ({ ...fail(529), headers: { "retry-after": "0" } });

    expect(await bench.run()).toMatchObject({ how: "limited" });
    expect(bench.model.requests).toHaveLength(4);
  });

  test("runs commands in a sandbox that holds neither the model's key nor the turn's token", async () => {
    const bench = await open();
    bench.model.script = inOrder(
      shell("env; cat /proc/*/environ /proc/*/cmdline | tr '\\0' '\\n'"),
      shell(`ls ${bench.folder}/data; touch ${bench.folder}/escaped`),
    );

    await bench.run();
    expect(bench.last().results[0]).toContain("confined-workbench");
    expect(bench.last().raw).not.toMatch(new RegExp(`${MODEL_KEY}|${TURN_TOKEN}|dummy-`));
    expect(bench.last().results[1]).not.toContain("session");
    expect(existsSync(join(bench.folder, "escaped"))).toBe(false);
    expect(() => execFileSync("grep", ["-rlE", `${MODEL_KEY}|${TURN_TOKEN}`, bench.folder])).toThrow();
  });

  test("is told the project's AGENTS.md and the skills of project and person, but follows no link out", async () => {
    const bench = await open();
    for (const [folder, name] of [
      [bench.checkout, "ours"],
      [bench.hostEnv.HOME, "mine"],
    ] as const) {
      await mkdir(join(folder, ".agents/skills", name), { recursive: true });
      const text = `---\nname: ${name}\ndescription: About ${name}.\n---\nSteps of ${name}.\n`;
      await write(join(folder, ".agents/skills", name, "SKILL.md"), text);
    }
    await write(join(bench.checkout, "AGENTS.md"), "Indent with zebras.");
    bench.model.script = inOrder(callBuiltin("skill", { name: "mine" }));
    await bench.run();
    for (const text of ["Indent with zebras.", "About ours.", "About mine.", "Steps of mine."])
      expect(bench.last().raw).toContain(text);
    expect(bench.last().tools).toContain("report");
    expect(bench.last().tools).not.toContain("approve_tool_call");

    await rm(join(bench.checkout, "AGENTS.md"));
    await symlink("/etc/passwd", join(bench.checkout, "AGENTS.md"));
    await bench.run();
    expect(bench.last().raw).not.toContain("root:");
  });

  test("gets only the Plan catalog as a planner", async () => {
    const bench = await open();
    bench.model.script = inOrder(writeFile("plan", "text\n"));

    await bench.run({ phase: "planning" });
    expect(bench.last().tools).not.toContain("bash");
    expect(bench.last().results[0]).toContain("not in the Plan catalog");
  });

  test("asks the hub by its mode, in `full` too for a path outside, and passes on the reason for a no", async () => {
    const bench = await open();
    bench.hub.decide = async ({ input }) => (JSON.stringify(input).includes("allowed") ? "allow" : "deny");
    bench.model.script = inOrder(writeFile("free", "text\n"), shell("touch denied"), shell("touch allowed"));
    await bench.run({ agent: { permissionMode: "edit" } });
    expect(["free", "denied", "allowed"].filter((name) => existsSync(join(bench.checkout, name)))).toEqual([
      "free",
      "allowed",
    ]);
    expect(bench.last().results[1]).toContain("A person said no.");

    await symlink("/etc/passwd", join(bench.checkout, "link"));
    bench.model.script = inOrder(shell("true"), callBuiltin("read", { path: "link" }));
    await bench.run();
    expect(bench.hub.questions.slice(2)).toMatchObject([
      { tool_name: "read", input: { path: "/etc/passwd" } },
    ]);
    expect(bench.hub.questions.map(({ wasPending }) => wasPending)).toEqual([true, true, true]);
    expect(bench.hub.pendingTools.size).toBe(0);
  });

  test("runs neighbouring reads at once, and keeps them apart from a write", async () => {
    const bench = await open();
    let release = () => {};
    const bothAsked = new Promise<void>((resolve) => (release = resolve));
    bench.hub.decide = async () => {
      if (bench.hub.questions.length === 2) release();
      return bothAsked.then(() => "deny");
    };
    const read = (path: string) => callBuiltin("read", { path });
    bench.model.script = oneByOne(
      together(
        read("/etc/hosts"),
        read("/etc/passwd"),
        read("file"),
        writeFile("file", "new\n"),
        read("file"),
      ),
    );
    await write(join(bench.checkout, "file"), "old\n");

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(bench.last().results.map((text) => /Not allowed|old|new|$/.exec(text)?.[0])).toEqual([
      ...["Not allowed", "Not allowed", "old"],
      expect.anything(),
      "new",
    ]);
  });

  test("compacts before the window is full, and reports how full it is", async () => {
    const bench = await open("openai-compatible", { contextTokens: 20_000 });
    const tokens = { input: 16_000, output: 10, cacheRead: 0 };
    bench.model.script = oneByOne({ ...shell("seq 100000"), tokens }, say("The summary."));

    expect(await bench.run()).toMatchObject({ how: "completed" });
    expect(bench.model.requests.map(isSummary)).toEqual([false, true, false]);
    expect(bench.last().prompt).toContain("100000");
    expect(bench.last().prompt.length).toBeLessThan(15_000);
    expect(bench.usage()).toMatchObject({ inputTokens: 16_200 });
    expect(bench.hub.progress.at(-1)?.contextPercent).toBeCloseTo(5.55, 1);
  });

  test("fails, and does not loop, when even the first prompt is too long", async () => {
    const bench = await open();
    bench.model.script = () => contextFull;

    expect(await bench.run()).toEqual({ how: "failed", message: expect.stringContaining("too long") });
    expect(bench.model.requests).toHaveLength(1);
  });

  test("is unavailable when its key is refused", async () => {
    const bench = await open();
    bench.model.script = () => fail(401);

    expect(await bench.run()).toEqual({ how: "unavailable", message: expect.stringContaining("key") });
  });

  test("is warned, and then stopped, when it makes the same calls over and over", async () => {
    const bench = await open();
    bench.model.script = ({ results }) => callBuiltin(results.length % 2 ? "todoread" : "list", {});

    expect(await bench.run()).toEqual({ how: "failed", message: expect.stringContaining("5 times over") });
    expect(bench.last().results.map((text) => text.includes("will be stopped"))).toEqual([
      ...Array(5).fill(false),
      ...Array(4).fill(true),
    ]);
  });

  test("goes on after a reply that hit the limit on output, and counts tokens where the server does not", async () => {
    const bench = await open("openai-compatible");
    const tokens = { input: 0, output: 0, cacheRead: 0 };
    bench.model.script = oneByOne(
      { ...say("First I"), tooLong: true, tokens },
      { ...say("All done."), tokens },
    );

    expect(await bench.run()).toEqual({ how: "completed", reply: "All done." });
    expect(bench.usage()?.inputTokens).toBeGreaterThan(1000);
  });

  test("takes steering between steps and after its last word, and hands back what it never saw", async () => {
    const bench = await open();
    bench.model.script = oneByOne(
      () => turn.steer("1", "Use tabs.").then(() => shell("true")),
      () => turn.steer("2", "And spaces.").then(() => say("Done with tabs.")),
      () => turn.steer("3", "Too late.").then(() => fail(400)),
    );
    const turn = bench.start();

    expect((await turn.ended).undelivered).toEqual(["3"]);
    expect(bench.model.requests.map(({ prompt }) => prompt)).toEqual([
      "Do the task.",
      "Use tabs.",
      "And spaces.",
    ]);
  });

  test("resumes after a stop in the middle of a command, with its to-do list, and says when its session is gone", async () => {
    const bench = await open();
    const child = sleeper();
    const todos = [{ id: "1", content: "Polish it", status: "in_progress" }];
    bench.model.script = inOrder(callBuiltin("todowrite", { todos }), shell(child.command));
    const turn = bench.start();
    await expect.poll(child.isRunning).toBe(true);
    const file = `${bench.confinement.home}.session.json`;
    const asAfterACrash = await readFile(file);
    turn.stop();
    await turn.ended;

    await write(file, asAfterACrash);
    bench.model.script = inOrder(callBuiltin("todoread", {}));
    expect(await bench.run({ runnerSession: bench.session() })).toMatchObject({ how: "completed" });
    expect(bench.last().raw).toContain("may or may not have taken effect");
    expect(bench.last().results[0]).toContain("Polish it");

    await write(file, "{");
    expect(await bench.run({ runnerSession: bench.session() })).toEqual({ how: "session_lost" });
  });

  test("has an image described by the image model, which is paid for too", async () => {
    const bench = await open("openai-compatible");
    await write(join(bench.checkout, "dot.png"), Buffer.from(PNG, "base64"));
    bench.model.script = oneByOne(callBuiltin("describe_image", { path: "dot.png" }), say("One green dot."));

    await bench.run({ builtin: { ...bench.builtin, imageModel: bench.model.spec("google") } });
    expect(bench.model.requests[1]).toMatchObject({ provider: "google", raw: expect.stringContaining(PNG) });
    expect(bench.last().results).toEqual([expect.stringContaining("One green dot.")]);
    expect(bench.last().tools).not.toContain("view_image");
    expect(bench.usage()).toMatchObject({ inputTokens: 300 });
  });

  test("fails with the cause when a command kills its workbench", async () => {
    const bench = await open();
    // The leader of its process group is a child of the workbench.
    bench.model.script = inOrder(shell("kill -9 $(ps -o ppid= -p $(ps -o pgid= -p $$)) && sleep 100"));

    expect(await bench.run()).toEqual({ how: "failed", message: expect.stringContaining("workbench ended") });
  });

  test("calls no model when the hub refuses its token", async () => {
    const bench = await open();
    bench.model.script = inOrder(callReeve("report"));

    const end = await bench.run({ token: "a-token-that-has-died" });
    expect(end).toEqual({ how: "failed", message: expect.stringContaining("could not get Reeve's tools") });
    expect(bench.model.requests).toEqual([]);
  });
});
