import type { Endpoint } from "./models.ts";

export const PROVIDERS = ["anthropic", "openai", "google", "openai-compatible"] as const;
export type Provider = (typeof PROVIDERS)[number];

export const OLLAMA_URL = "http://127.0.0.1:11434/v1";
export const OPENROUTER_URL = "https://openrouter.ai/api/v1";

/** Sizes that every current model of the provider has, or that a local one is commonly given. */
export const ENDPOINT_DEFAULTS: Record<Provider, Omit<Endpoint, "provider" | "model">> = {
  // For a model that the SDK does not know, it would ask for no more than 4,096 tokens.
  anthropic: { baseUrl: null, contextTokens: 200_000, maxOutputTokens: 32_000, images: true },
  openai: { baseUrl: null, contextTokens: 128_000, maxOutputTokens: null, images: true },
  google: { baseUrl: null, contextTokens: 1_000_000, maxOutputTokens: null, images: true },
  "openai-compatible": { baseUrl: null, contextTokens: 32_768, maxOutputTokens: null, images: false },
};

/** The last part of what its provider calls it. */
export const nameForModel = (id: string): string => id.replace(/^.*\/|^\W+/g, "").slice(0, 90) || "model";

/** When an account's own cap on spending is lifted. Anthropic tells of one in words alone, with status 400 or 429. */
export function spendingCapEndIn(words: string): number | null {
  const [, day, time] =
    /API usage limits\b.{0,200}? You will regain access on (\S+) at (\S+) UTC/.exec(words) ?? [];
  return Date.parse(`${day}T${time}Z`) || null;
}
