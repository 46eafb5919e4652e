import { createHash } from "node:crypto";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { z } from "zod";
import { openClip } from "../../../protocol/clip.ts";
import { isRecord } from "../../../protocol/http.ts";
import type { ToolDescription } from "../../../protocol/json-schema.ts";
import { Image } from "../../../workbench/host.ts";
import type { Offer, ToolResult } from "../../../workbench/tool.ts";
import type { ProjectServer } from "../runner.ts";

/** What every provider takes as a tool's name. */
const VALID_NAME = /^[\w-]{1,64}$/;

const Shape = z.object({ properties: z.record(z.string(), z.unknown()) }).catch({ properties: {} });
const Reference = z.object({ $ref: z.string().startsWith("#/") });

export interface ProjectTool {
  description: ToolDescription;
  call(input: Record<string, unknown>): Promise<ToolResult>;
}

/** The tools of the project's MCP servers, by the name that the model is given. */
export function projectTools(
  servers: readonly ProjectServer[],
  offer: Offer,
  signal: AbortSignal,
): Map<string, ProjectTool> {
  const tools = servers.flatMap((server) =>
    server.tools.map(
      ({ name, description = "", inputSchema, annotations }): ProjectTool => ({
        description: {
          name: nameFor(`mcp__${server.name}__${name}`),
          description,
          inputSchema: JSON.parse(JSON.stringify(asOneObject(inputSchema))),
          annotations: {
            readOnlyHint: annotations?.readOnlyHint ?? false,
            destructiveHint: annotations?.destructiveHint ?? true,
            idempotentHint: annotations?.idempotentHint ?? false,
          },
        },
        call: async (input) => resultOf(await server.call(name, input, signal), offer),
      }),
    ),
  );
  return new Map(tools.map((tool) => [tool.description.name, tool]));
}

/**
 * Anthropic and OpenAI refuse every request while one tool's schema has a choice at its top. So the model is
 * shown the properties of all branches, and the server judges the call.
 */
function asOneObject({ anyOf, oneOf, allOf, ...schema }: Record<string, unknown>): object {
  const branches = [anyOf, oneOf, allOf].flat().map((each) => referredTo(each, schema) ?? each);
  const shapes = [schema, ...branches].map((each) => Shape.parse(each).properties);
  const names = new Set(shapes.flatMap(Object.keys));
  const properties = [...names].map((name) => {
    const variants = shapes.filter((shape) => Object.hasOwn(shape, name)).map((shape) => shape[name]);
    return [name, variants.length === 1 ? variants[0] : { anyOf: variants }];
  });
  return { ...schema, properties: Object.fromEntries(properties) };
}

function referredTo(branch: unknown, root: object): unknown {
  const path = Reference.safeParse(branch).data?.$ref.split("/").slice(1);
  return path?.reduce<unknown>((at, name) => (isRecord(at) ? at[name] : undefined), root);
}

function nameFor(name: string): string {
  if (VALID_NAME.test(name)) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${name.replace(/[^\w-]/g, "_").slice(0, 55)}_${hash}`;
}

export function resultOf(
  { content, structuredContent, isError = false }: CallToolResult,
  offer: Pick<Offer, "settings" | "seesImages">,
): ToolResult {
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `[${part.type}]`;
  });
  const half = Math.floor(offer.settings.maxOutputChars / 2);
  const clip = openClip(half, half);
  clip.add(texts.join("\n") || (JSON.stringify(structuredContent) ?? ""));
  const [image] = content.flatMap((part) =>
    part.type === "image" ? (Image.safeParse({ data: part.data, mimeType: part.mimeType }).data ?? []) : [],
  );
  return { text: clip.text(), isError, ...(image && offer.seesImages && { image }) };
}
