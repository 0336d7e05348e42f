// The page that plays Figma for every bridge at once. Its "sandbox" answers at once, so only transport is timed.
/* global SETUP */

/** Runs in a plugin's frame, beside figloop's own UI. */
function otherPlugins({ barePort, hoppPort }) {
  const waiting = new Map();
  let next = 0;
  const viaSandbox = (wants) =>
    new Promise((resolve) => {
      waiting.set(next, resolve);
      parent.postMessage({ peer: next++, wants }, "*");
    });
  addEventListener("message", ({ data }) => {
    waiting.get(data.peer)?.(data.value);
    waiting.delete(data.peer);
  });

  for (const way of ["direct", "sandbox"]) {
    (async () => {
      for (let body = ""; ;) {
        body = await (await fetch(`http://localhost:${barePort}/${way}`, { method: "POST", body })).text();
        if (way === "sandbox") await viaSandbox();
      }
    })();
  }

  const hopp = new WebSocket(`ws://localhost:${hoppPort}/ws?fileKey=bench&fileName=Bench`);
  hopp.onmessage = async (event) => {
    const { type, requestId } = JSON.parse(event.data);
    const base64 = await viaSandbox(type === "get_screenshot");
    const data = base64 ? { exports: [{ nodeId: "1:2", nodeName: "a", base64, width: 1, height: 1 }] } : [];
    hopp.send(JSON.stringify({ type, requestId, data }));
  };

  const talk = new WebSocket("ws://localhost:3055");
  talk.onmessage = async (event) => {
    await viaSandbox();
    talk.send(JSON.stringify({ message: { id: JSON.parse(event.data).id, result: {} } }));
  };
}

const picture = Uint8Array.fromBase64(SETUP.picture);
const frame = document.body.appendChild(document.createElement("iframe"));
const tell = (message) => frame.contentWindow.postMessage(message, "*");
const others = `<script>(${otherPlugins})(${JSON.stringify(SETUP.ports)})</script>`;
frame.src = "data:text/html;charset=utf-8," + encodeURIComponent(SETUP.ui + others);
frame.style.cssText = "width:300px;height:380px";

addEventListener("message", ({ data }) => {
  // Encoding is left out of the peers' time, though a real plugin pays for it.
  if ("peer" in data) return tell({ peer: data.peer, value: data.wants && SETUP.picture });
  const { type, call } = data.pluginMessage;
  if (type === "ready") {
    const file = { name: "Bench", page: "Page", editor: "figma" };
    tell({ pluginMessage: { type: "hello", key: "bench", file, mode: "allow" } });
  } else if (type === "call") {
    const exporting = call.op === "exportPictures";
    const outcome = JSON.stringify({ value: exporting ? [{ id: "1:2", name: "a", blob: 0 }] : { result: 1 } });
    tell({ pluginMessage: { type: "outcome", id: call.id, outcome, blobs: exporting ? [picture] : [] } });
  }
});
