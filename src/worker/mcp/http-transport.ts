import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  SdkHttpError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";

/** How long a server has to hear that its session is over. */
const FAREWELL_MS = 2000;

type Send = StreamableHTTPClientTransport["send"];

/** The SDK's transport, with what it leaves to its user. */
export class HttpTransport extends StreamableHTTPClientTransport {
  /** A request whose stream ends unanswered would wait out its whole time. The client drops a second answer. */
  override send(...[message, options]: Parameters<Send>): ReturnType<Send> {
    if (!isJSONRPCRequest(message)) return super.send(message, options);
    const error = { code: INTERNAL_ERROR, message: "It hung up before it answered." };
    const onRequestStreamEnd = (): void => this.onmessage?.({ jsonrpc: "2.0", id: message.id, error });
    return super.send(message, { onRequestStreamEnd, ...options });
  }

  /** A server keeps what it opened for a session, such as a browser, until it is told. */
  override async close(): Promise<void> {
    const late = setTimeout(() => void super.close(), FAREWELL_MS);
    await this.terminateSession().catch(() => {});
    clearTimeout(late);
    await super.close();
  }

  /** The server no longer knows the session, as after its restart, and so did nothing. */
  lostSessionBy(error: unknown): boolean {
    return this.sessionId !== undefined && error instanceof SdkHttpError && error.status === 404;
  }
}
