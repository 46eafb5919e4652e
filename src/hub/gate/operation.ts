import { z } from "zod";
import type { Scope } from "../../protocol/grants.ts";
import type { ActionCall, Call, OpenCall, Services } from "./call.ts";
import type { Caller, RunningAgent } from "./caller.ts";

/** Bounds an id wherever it comes from: an argument, a header or `_meta`. */
export const RequestId = z.string().min(1).max(200);

type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;
type Result<Output extends z.ZodType<object>> = Promise<z.input<Output> & object>;

interface Declaration<Name extends string, Shape extends z.ZodRawShape, Output extends z.ZodType<object>> {
  name: Name;
  /** Short, and written for a model. */
  description: string;
  input: Shape;
  output: Output;
  /** Puts it on the access surface: a session needs one of these grants, and `requestId` for an action. */
  grants?: readonly string[];
  /** Makes it a direct tool: a session needs all of these grants. */
  scopes?: readonly Scope[];
  /** Narrows who has it, among the callers whose surface lists it. */
  offeredTo?(caller: Caller): boolean;
  /** What to tell a caller to whom it is not offered. */
  notOffered?: string;
  /** How to get the rest of a text that was cut to fit a model's result. */
  more?: string;
  /** The arguments that audit rows must not show. */
  secretArguments?: readonly string[];
}

interface ReadDeclaration<Name extends string, Shape extends z.ZodRawShape, Output extends z.ZodType<object>>
  extends Declaration<Name, Shape, Output> {
  /** Counts against a session's `historyReadsPerHour`. */
  counted?: boolean;
  run(call: OpenCall, args: Arguments<Shape>): Result<Output>;
}

interface ActionDeclaration<
  Name extends string,
  Shape extends z.ZodRawShape,
  Output extends z.ZodType<object>,
> extends Declaration<Name, Shape, Output> {
  /** It may overwrite, remove or stop something. MCP's clients take any other action to lose nothing. */
  destructive?: boolean;
  /** Doing it again, even under a new request id, changes nothing more. */
  idempotent?: boolean;
  /** Its result holds a credential, so its receipt is stored encrypted. */
  secretResult?: boolean;
  /** The field of its result that a model gets unmasked, though not from a replay: a credential made for it. */
  handsOver?: string;
  /** Checks a grant that depends on the arguments. It runs on every retry, and its refusal spends no id. */
  admit?(call: Call, args: Arguments<Shape>): Promise<void>;
  /**
   * For an action whose request id names its record for good: a repeat is a replay whatever its arguments,
   * and once the receipt has been pruned this finds the result.
   */
  recover?(call: Call, requestId: string): Result<Output>;
  /** Inside the transaction. */
  run(call: ActionCall, args: Arguments<Shape>): Result<Output>;
  /** After the commit, for a tool that blocks. A retry that finds it unfinished runs it again. */
  wait?(call: OpenCall, args: Arguments<Shape>, soFar: z.input<Output>): Result<Output>;
}

export interface UpkeepCall {
  services: Services;
  caller: Caller;
  signal: AbortSignal;
}

interface UpkeepDeclaration<
  Name extends string,
  Shape extends z.ZodRawShape,
  Output extends z.ZodType<object>,
> extends Declaration<Name, Shape, Output> {
  run(call: UpkeepCall, args: Arguments<Shape>): Result<Output>;
}

type Declared<Kind extends string> = { kind: Kind; schema: z.ZodObject };

export type Read<
  Name extends string = string,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Output extends z.ZodType<object> = z.ZodType<object>,
> = ReadDeclaration<Name, Shape, Output> & Declared<"read">;

export type Action<
  Name extends string = string,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Output extends z.ZodType<object> = z.ZodType<object>,
> = ActionDeclaration<Name, Shape, Output> & Declared<"action">;

export type Upkeep<
  Name extends string = string,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Output extends z.ZodType<object> = z.ZodType<object>,
> = UpkeepDeclaration<Name, Shape, Output> & Declared<"upkeep">;

export type Operation = Read | Action | Upkeep;

/** Changes nothing, and leaves no audit row. */
export function read<
  const Name extends string,
  Shape extends z.ZodRawShape,
  Output extends z.ZodType<object>,
>(declaration: ReadDeclaration<Name, Shape, Output>): Read<Name, Shape, Output> {
  return { ...declaration, kind: "read", schema: z.strictObject(declaration.input) };
}

/** Its effect, its receipt and its audit row commit together. */
export function action<
  const Name extends string,
  Shape extends z.ZodRawShape,
  Output extends z.ZodType<object>,
>(declaration: ActionDeclaration<Name, Shape, Output>): Action<Name, Shape, Output> {
  const requestId = declaration.grants && {
    requestId: RequestId.optional().describe("Your own id for this request. Reuse it only to retry."),
  };
  return { ...declaration, kind: "action", schema: z.strictObject({ ...declaration.input, ...requestId }) };
}

/** A worker's frequent call that is safe to repeat, and so needs neither a receipt nor a workspace's lock. */
export function upkeep<
  const Name extends string,
  Shape extends z.ZodRawShape,
  Output extends z.ZodType<object>,
>(declaration: UpkeepDeclaration<Name, Shape, Output>): Upkeep<Name, Shape, Output> {
  return { ...declaration, kind: "upkeep", schema: z.strictObject(declaration.input) };
}

/** Who sees which operations. */
export interface Surfaces {
  readonly all: readonly Operation[];
  of(caller: Caller): readonly Operation[];
  /** Why the role of the caller's person, or a switch, closes to them an operation of their surface. */
  barTo?(caller: Caller, operation: Operation): string | undefined;
  /** The agent with the rights that it has now, which may have changed since its turn began. */
  standingOf?(call: Call, agent: RunningAgent): Promise<RunningAgent>;
}

export const needsRequestId = (operation: Operation, callerKind: Caller["kind"]): boolean =>
  callerKind !== "person" && "requestId" in operation.schema.shape;
