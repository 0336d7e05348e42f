// `fetch` as a null-origin frame has it: the manifest's CSP, CORS, and kept-alive connections.
import http from "node:http";

const SIMPLE_TYPE = /^(text\/plain|application\/x-www-form-urlencoded|multipart\/form-data)/;

export function createFetch(domains, onViolation) {
  const agent = new http.Agent({ keepAlive: true, maxSockets: 6, noDelay: true });
  let open = true;

  const send = (url, settings, body) =>
    new Promise((resolve, reject) => {
      const fail = () =>
        open && reject(settings.signal?.aborted ? settings.signal.reason : new TypeError("Failed to fetch"));
      const request = http.request(
        url,
        { ...settings, agent: settings.keepalive ? false : agent, autoSelectFamily: true },
        (response) => {
          const chunks = [];
          response.on("data", (chunk) => chunks.push(chunk)).on("error", fail);
          response.on("end", () => {
            if (!settings.opaque && !["*", "null"].includes(response.headers["access-control-allow-origin"])) fail();
            else if (open)
              resolve({ status: response.statusCode, headers: response.headers, bytes: Buffer.concat(chunks) });
          });
        },
      );
      request.on("error", fail).end(body);
    });

  async function preflight(url, method, names, signal) {
    const headers = {
      origin: "null",
      "access-control-request-method": method,
      "access-control-request-headers": names.join(),
    };
    const reply = await send(url, { method: "OPTIONS", headers, signal });
    const allowed = (reply.headers["access-control-allow-headers"] ?? "").toLowerCase().split(/\s*,\s*/);
    if (reply.status >= 300 || !(allowed.includes("*") || names.every((name) => allowed.includes(name)))) {
      throw new TypeError("Failed to fetch");
    }
  }

  function responseOf({ status, headers, bytes }) {
    const exposed = `content-type,content-length,${headers["access-control-expose-headers"] ?? ""}`
      .toLowerCase()
      .split(/\s*,\s*/);
    const get = (name) => ((exposed.includes("*") || exposed.includes(name)) && headers[name]) || null;
    return {
      status,
      ok: status >= 200 && status < 300,
      headers: { get: (name) => get(name.toLowerCase()) },
      text: async () => bytes.toString(),
      json: async () => JSON.parse(bytes.toString()),
      arrayBuffer: async () => new Uint8Array(bytes).buffer,
      blob: async () => new Blob([bytes], { type: headers["content-type"] }),
    };
  }

  async function fetch(address, { method = "GET", headers: given = {}, body, signal, mode, keepalive } = {}) {
    const url = new URL(address);
    if (!domains.some((domain) => domain === "*" || url.origin === new URL(domain).origin)) {
      onViolation(url.href);
      throw new TypeError("Failed to fetch");
    }
    const headers = Object.fromEntries(Object.entries(given).map(([name, value]) => [name.toLowerCase(), value]));
    if (typeof body === "string") headers["content-type"] ??= "text/plain;charset=UTF-8";
    if (body instanceof Blob && body.type) headers["content-type"] ??= body.type;
    const unsafe = Object.keys(headers).filter((name) => name !== "content-type" || !SIMPLE_TYPE.test(headers[name]));
    if (unsafe.length) await preflight(url, method, unsafe, signal);
    const bytes = body == null ? undefined : Buffer.from(body instanceof Blob ? await body.arrayBuffer() : body);
    const opaque = mode === "no-cors";
    const reply = await send(
      url,
      { method, headers: { ...headers, origin: "null" }, signal, opaque, keepalive },
      bytes,
    );
    return responseOf(opaque ? { status: 0, headers: {}, bytes: Buffer.alloc(0) } : reply);
  }

  function close() {
    open = false;
    agent.destroy();
  }

  return { fetch, close };
}
