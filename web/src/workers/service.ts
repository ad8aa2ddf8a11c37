/**
 * The service worker. It caches only the build's files, each checked against its hash.
 *
 * It never skips waiting, so a new release starts only once every tab of the old one has closed.
 */
import { clientsClaim } from "workbox-core";
import { PrecacheController, PrecacheRoute } from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { NetworkFirst } from "workbox-strategies";
import { assets } from "../generated/manifest.json";
import type { Kept, Part } from "../offline/Offline";
import { createModuleResponse } from "./modules";

/** The integrity of each file, by part. */
declare const RELEASE: Record<Part, Record<string, string>>;

interface ServiceEvent extends MessageEvent {
  waitUntil(work: Promise<unknown>): void;
}

const SCOPE = new URL(".", location.href).href;
const CACHE_PREFIX = `dermalens ${SCOPE} `;
const CONFIG_CACHE = `${CACHE_PREFIX}config`;
const CONFIG_TIMEOUT_SECONDS = 3;
const MODULE_FILES = [assets.interpreter.file, assets.onnxruntime.file];

let assetCacheMode: RequestCache = "force-cache";

const isAsset = (url: string) => new URL(url, SCOPE).href.startsWith(`${SCOPE}assets/`);

/** Assets are named by their content, so the browser's own cache serves unless it is damaged. */
async function requestWillFetch({ request }: { request: Request }): Promise<Request> {
  return isAsset(request.url) ? new Request(request, { cache: assetCacheMode }) : request;
}

/** An error status is never cached, as by Workbox's default, which this replaces. */
async function cacheWillUpdate({ request, response }: { request: Request; response: Response }) {
  if (!response.ok || !response.body) return null;
  if (!MODULE_FILES.some((file) => request.url.endsWith(file))) return response;
  return createModuleResponse(response.body.pipeThrough(new DecompressionStream("gzip")));
}

function createController(part: Part): PrecacheController {
  const controller = new PrecacheController({
    cacheName: CACHE_PREFIX + part,
    plugins: [{ requestWillFetch, cacheWillUpdate }],
  });
  controller.addToCacheList(
    Object.entries(RELEASE[part]).map(([file, integrity]) => ({
      url: file === "index.html" ? "./" : file,
      integrity,
      revision: isAsset(file) ? null : integrity,
    })),
  );
  const urlManipulation = ({ url }: { url: URL }) => [
    new URL(url.pathname.replace(/index\.html$/, ""), url),
  ];
  registerRoute(
    new PrecacheRoute(controller, { ignoreURLParametersMatching: [/./], urlManipulation }),
  );
  return controller;
}

const controllers = {
  base: createController("base"),
  clinic: createController("clinic"),
  onDemand: createController("onDemand"),
};

/** A server's error, or its silence, leaves the last settings in force. */
const configStrategy = new NetworkFirst({
  cacheName: CONFIG_CACHE,
  networkTimeoutSeconds: CONFIG_TIMEOUT_SECONDS,
  plugins: [
    {
      async fetchDidSucceed({ response }) {
        if (!response.ok) throw new Error(`config.json: ${response.status}`);
        await response.clone().json();
        return response;
      },
    },
  ],
});
registerRoute(({ url }) => url.href === `${SCOPE}config.json`, configStrategy);

/** Outside an install event, Workbox caches a file only if `params` has its integrity. */
async function cacheFiles(controller: PrecacheController, event: ServiceEvent): Promise<void> {
  for (const [url, cacheKey] of controller.getURLsToCacheKeys()) {
    const integrity = controller.getIntegrityForCacheKey(cacheKey);
    const request = new Request(url, { integrity, cache: "reload" });
    await Promise.all(
      controller.strategy.handleAll({ event, request, params: { cacheKey, integrity } }),
    );
  }
}

async function cachePart(part: Part, event: ServiceEvent): Promise<void> {
  await cacheFiles(controllers[part], event).catch(() => {
    assetCacheMode = "reload";
    return cacheFiles(controllers[part], event);
  });
}

async function listCachedUrls(cacheName: string): Promise<string[]> {
  return (await (await caches.open(cacheName)).keys()).map(({ url }) => url);
}

const listOwnCaches = async () =>
  (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX));

async function describeCache(): Promise<Kept> {
  const cached = new Set((await Promise.all((await listOwnCaches()).map(listCachedUrls))).flat());
  const has = (part: Part) =>
    [...controllers[part].getURLsToCacheKeys().values()].every((key) => cached.has(key));
  return { analysis: has("base") && has("clinic"), everything: has("onDemand") };
}

/** What could be done offline before an update can be done after it. */
async function install(event: ServiceEvent): Promise<void> {
  const earlier = (await Promise.all((await listOwnCaches()).map(listCachedUrls))).join();
  await cachePart("base", event);
  await configStrategy.handleAll({ event, request: `${SCOPE}config.json` })[1];
  if (earlier.includes("/classifier-")) await cachePart("clinic", event);
  if (earlier.includes(".whl")) await cachePart("onDemand", event);
}

/** The first release had one cache for each build, whose assets were not checked. */
async function activate(event: ServiceEvent): Promise<void> {
  const current = [CONFIG_CACHE, ...Object.keys(controllers).map((part) => CACHE_PREFIX + part)];
  for (const name of await listOwnCaches()) if (!current.includes(name)) await caches.delete(name);
  for (const controller of Object.values(controllers)) await controller.activate(event);
}

async function answerPage(event: ServiceEvent): Promise<void> {
  await cachePart(event.data, event).catch(() => "the answer says what is missing");
  event.ports[0]?.postMessage(await describeCache());
}

for (const [type, handle] of Object.entries({ install, activate, message: answerPage })) {
  addEventListener(type, (event) =>
    (event as ServiceEvent).waitUntil(handle(event as ServiceEvent)),
  );
}
clientsClaim();
