import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { type Board, freshBoard } from "../harness/board.ts";
import { DATABASES, type DatabaseKind } from "../harness/database.ts";

const options = ["Redis", "Memory"].map((label) => ({ label, description: `Keep counts in ${label}.` }));
const questions = [{ question: "Where are counts kept?", header: "Storage", options }];
const opened = (board: Board) => expect.poll(board.inbox).toHaveLength(1);

async function working(kind: DatabaseKind, agent = {}) {
  const board = await freshBoard(kind, { settings: { questionWaitSeconds: 30 } });
  await board.owner.call("updateAgent", { name: "builder", ...agent });
  await board.file();
  return { board, turn: await board.turn() };
}

/** Lets the time of a waiting call run out. */
async function outwait<T>(board: Board, waiting: Promise<T>): Promise<T> {
  const deadline = board.inner.clock.now() + 30_000;
  await expect.poll(board.inner.clock.nextTimer).toBe(deadline);
  await board.inner.pass(30_000);
  return waiting;
}

describe.each(DATABASES)("questions on %s", (kind) => {
  test("ask_user blocks the task until the answer, which is then not told again", async () => {
    const { board, turn } = await working(kind);
    const asking = turn.agent.call("ask_user", { questions });
    await opened(board);
    expect(await board.task()).toMatchObject({ status: "blocked", waitingOn: [{ kind: "question" }] });
    expect((await turn.renew()).waiting).toHaveLength(1);
    await expect(board.answer("answer", { answers: [] })).rejects.toMatchObject({
      body: { argument: "answers" },
    });
    await board.answer("answer", { answers: [["In Postgres, please"]] });
    expect(await asking).toMatchObject({ answered: true, answers: [["In Postgres, please"]] });
    expect(await turn.orders()).toMatchObject({ steer: false });
    await turn.verdict("completed");
    expect(await board.offers(["checks"])).toHaveLength(1);
  });

  test("unanswered, the task waits at no cost, and the answer opens the next turn after a restart", async () => {
    const { board, turn } = await working(kind);
    expect(await outwait(board, turn.agent.call("ask_user", { questions }))).toMatchObject({
      answered: false,
    });
    await turn.end();
    await board.inner.restart();
    await board.inner.pass(3 * 86_400_000);
    expect(await board.offers()).toEqual([]);
    await board.answer("answer", { answers: [["Redis"]] });
    expect((await board.turn()).spec.prompt).toContain("Q: Where are counts kept?\nA: Redis");
  });

  test("a client that timed out and asks again loses nothing, and nothing is asked twice", async () => {
    const { board, turn } = await working(kind);
    const hangUp = new AbortController();
    const first = turn.agent.send("ask_user", { questions }, { signal: hangUp.signal, requestId: "1" });
    await opened(board);
    hangUp.abort();
    expect((await first).operation?.state).toBe("pending");
    const retries = [
      turn.agent.call("ask_user", { questions }, { requestId: "1" }),
      turn.agent.call("ask_user", { questions }),
    ];
    await board.answer("answer", { answers: [["Redis"]] });
    expect(await Promise.all(retries)).toMatchObject([{ answered: true }, { answered: true }]);
    expect(await board.inbox()).toEqual([]);
  });

  test("an answer that no call carried opens another turn", async () => {
    const { board, turn } = await working(kind);
    await turn.agent.send("ask_user", { questions }, { signal: AbortSignal.abort() });
    await board.answer("answer", { answers: [["Redis"]] });
    await turn.end();
    expect((await board.turn()).spec.prompt).toContain("A: Redis");
  });

  test("a question that does not block returns at once, and get_answer is only for one's own", async () => {
    const { board, turn } = await working(kind);
    const { question_id } = await turn.agent.call("ask_user", { questions, blocking: false });
    expect((await board.task()).status).toBe("in_progress");
    await board.answer("answer", { answers: [["Memory"]] });
    expect(await turn.agent.call("get_answer", { question_id })).toEqual({
      question_id,
      answered: true,
      answers: [["Memory"]],
    });
    await board.file();
    await expect((await board.turn()).agent.call("get_answer", { question_id })).rejects.toMatchObject({
      code: "not_found",
    });
  });
});

describe.each(DATABASES)("permission for a tool call on %s", (kind) => {
  const use = { tool_name: "Bash", input: { command: "rm -rf build" }, tool_use_id: "use-1" };

  async function pending() {
    const { board, turn } = await working(kind, { permissionMode: "ask" });
    await turn.send("reportToolUse", { id: "use-1", name: "Bash", pending: true });
    return { board, turn };
  }

  test("is only there in the modes that ask", async () => {
    expect(await (await working(kind)).turn.agent.tools()).not.toContain("approve_tool_call");
    expect(await (await pending()).turn.agent.tools()).toContain("approve_tool_call");
  });

  test("a yes is for that one call, and not for another input", async () => {
    const { board, turn } = await pending();
    const asking = turn.agent.call("approve_tool_call", use);
    await opened(board);
    await board.answer("allow");
    expect(await asking).toEqual({ behavior: "allow" });

    const other = turn.agent.call("approve_tool_call", { ...use, input: { command: "rm -rf /" } });
    await opened(board);
    await board.answer("deny", { note: "Not that." });
    expect(await other).toEqual({ behavior: "deny", message: "Not that." });
    await turn.send("reportToolUse", { id: "use-1", name: "Bash", pending: false });
    expect(await turn.agent.call("approve_tool_call", use)).toMatchObject({ behavior: "deny" });
  });

  test("is asked for however long the call's id is", async () => {
    const { board, turn } = await working(kind, { permissionMode: "ask" });
    const id = randomBytes(6000).toString("base64");
    await turn.send("reportToolUse", { id, name: "Bash", pending: true });
    const asking = turn.agent.call("approve_tool_call", { ...use, tool_use_id: id });
    await opened(board);
    await board.answer("allow");
    expect(await asking).toEqual({ behavior: "allow" });
  });

  test("unanswered, it denies and leaves the inbox", async () => {
    const { board, turn } = await pending();
    expect(await outwait(board, turn.agent.call("approve_tool_call", use))).toMatchObject({
      behavior: "deny",
    });
    expect(await board.inbox()).toEqual([]);
  });

  test("a call that matches no pending tool use opens nothing", async () => {
    const { board, turn } = await pending();
    for (const made of [{ tool_use_id: "use-2" }, { tool_name: "Write" }]) {
      expect(await turn.agent.call("approve_tool_call", { ...use, ...made })).toMatchObject({
        behavior: "deny",
      });
    }
    expect(await board.inbox()).toEqual([]);
  });
});
