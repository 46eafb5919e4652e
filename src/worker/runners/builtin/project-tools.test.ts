import { expect, test } from "vitest";
import { WORKBENCH_DEFAULTS } from "../../../protocol/workbench.ts";
import { projectTools } from "./project-tools.ts";

test("a tool whose schema is a choice at its top is shown to the model as one object", () => {
  const text = { type: "string" };
  const $defs = { Web: { properties: { from: { const: "web" }, url: text }, required: ["url"] } };
  const inputSchema = {
    type: "object" as const,
    properties: { title: text },
    required: ["title"],
    oneOf: [
      { properties: { from: { const: "file" }, path: text }, required: ["path"] },
      { $ref: "#/$defs/Web" },
    ],
    $defs,
  };
  const tools = [{ name: "attach", inputSchema }];
  const server = { name: "notes", url: "", token: "", tools, call: async () => ({ content: [] }) };
  const offer = {
    catalog: "work" as const,
    seesImages: false,
    describesImages: false,
    settings: WORKBENCH_DEFAULTS,
  };

  const shown = projectTools([server], offer, new AbortController().signal).get("mcp__notes__attach");
  expect(shown?.description.inputSchema).toEqual({
    type: "object",
    properties: {
      title: text,
      from: { anyOf: [{ const: "file" }, { const: "web" }] },
      path: text,
      url: text,
    },
    required: ["title"],
    $defs,
  });
});
