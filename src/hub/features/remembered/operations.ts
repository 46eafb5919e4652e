import { z } from "zod";
import { Refusal } from "../../../protocol/errors.ts";
import { MEMORY_SCOPES } from "../../../protocol/vocabulary.ts";
import { matching } from "../../db/filters.ts";
import { Id } from "../../gate/fields.ts";
import { action, read } from "../../gate/operation.ts";
import { PageInput, PageOf, pageOf } from "../../gate/paging.ts";
import { agentName, loadRoster } from "../agents/index.ts";
import { loadProjects } from "../projects/index.ts";
import { forgetAnswers } from "./records.ts";

const RememberedAnswer = z.object({
  id: z.string(),
  rule: z.string().describe("What is allowed unasked."),
  scope: z.enum(MEMORY_SCOPES),
  project: z.string().nullable(),
  taskId: z.string().nullable().describe("Of the conversation."),
  agent: z.string().nullable().describe("Of the conversation."),
  givenBy: z.string(),
  givenAt: z.number(),
});

export const scanRememberedAnswers = read({
  name: "scanRememberedAnswers",
  description: "The tool uses that a person has allowed for a conversation, or always in a project.",
  input: { projectId: Id.optional(), ...PageInput },
  output: PageOf(RememberedAnswer),
  async run(call, args) {
    const roster = await loadRoster(call);
    const projects = await loadProjects(call);
    const query = call.sql
      .selectFrom("remembered_answers")
      .selectAll()
      .where(matching({ workspaceId: call.workspace.id, projectId: args.projectId }));
    return pageOf(call, { tool: "scanRememberedAnswers", args }, query, (row) =>
      RememberedAnswer.parse({
        ...row,
        project: projects.find(({ id }) => id === row.projectId)?.name ?? null,
        agent: agentName(roster, row.agentId),
      }),
    );
  },
});

export const forgetAnswer = action({
  name: "forgetAnswer",
  description: "Forget a remembered answer, so that its tool use is asked about again.",
  input: { answerId: Id },
  output: z.object({ forgotten: z.literal(true) }),
  destructive: true,
  async run(call, { answerId: id }) {
    if ((await forgetAnswers(call, { id })) === 0)
      throw new Refusal("not_found", `There is no remembered answer ${id}. \`reeve remembered\` lists them.`);
    return { forgotten: true as const };
  },
});
