/**
 * WebAssembly modules as responses.
 *
 * Chromium keeps a module's optimised machine code between visits only if it compiles the very
 * response that a cache holds. So the service worker caches the large modules gunzipped.
 */

const MODULE_TYPE = "application/wasm";

export const createModuleResponse = (content: BodyInit) =>
  new Response(content, { headers: { "Content-Type": MODULE_TYPE } });

export const isModuleResponse = (response: Response) =>
  response.headers.get("Content-Type") === MODULE_TYPE;

/** Runs `work`, and answers its requests for the file names in `responses` without the network. */
export async function runWithResponses<Value>(
  responses: Record<string, Response>,
  work: () => Promise<Value>,
): Promise<Value> {
  const realFetch = globalThis.fetch;
  globalThis.fetch = async (url, options) =>
    responses[`${`${url}`.split("/").at(-1)}`] ?? realFetch(url, options);
  return work().finally(() => {
    globalThis.fetch = realFetch;
  });
}
