import { READ_GRANTS, SCOPES } from "../../../protocol/grants.ts";
import { type Door, type Exchange, json, type Porch } from "../exchange.ts";

export const CONSENT_PATH = "/oauth/consent";
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource";

/** What a client asks for unless it knows better. A person can grant more, or less. */
export const USUAL_SCOPES: readonly string[] = [...SCOPES, ...READ_GRANTS];

/** A client checks the resource against the URL that it was given, which may use another name of this machine. */
function originFor({ origins }: Porch, { env }: Exchange): string {
  return (
    [...origins].find((origin) => new URL(origin).host === env.incoming.headers.host) ??
    String([...origins][0])
  );
}

export function isOwnResource({ origins }: Porch, url: string): boolean {
  // Parsing puts the scheme and the host in lower case, and drops a default port.
  const named = URL.canParse(url) ? new URL(url).href.replace(/\/$/, "") : "";
  return [...origins].some((origin) => [origin, `${origin}/mcp`].includes(named));
}

/** The `WWW-Authenticate` that leads a client from a refusal to the rest of OAuth. */
export function challengeFor(porch: Porch, exchange: Exchange): string {
  const invalid = exchange.req.header("Authorization") ? ', error="invalid_token"' : "";
  return `Bearer realm="reeve", resource_metadata="${originFor(porch, exchange)}${RESOURCE_METADATA_PATH}/mcp", scope="${USUAL_SCOPES.join(" ")}"${invalid}`;
}

/** RFC 9728. */
export const resourceMetadataDoor =
  (porch: Porch): Door =>
  async (exchange) =>
    json({
      resource: `${originFor(porch, exchange)}/mcp`,
      resource_name: "Reeve",
      authorization_servers: [porch.hub.services.publicUrl()],
      scopes_supported: USUAL_SCOPES,
      bearer_methods_supported: ["header"],
    });
