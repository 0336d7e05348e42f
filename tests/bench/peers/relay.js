// cursor-talk-to-figma-mcp needs a relay process that its package lacks. This is the least that serves.
import { WebSocketServer } from "ws";

const relay = new WebSocketServer({ host: "localhost", port: 3055, maxPayload: 1 << 30 }, () => console.log("ready"));
relay.on("connection", (socket) =>
  socket.on("message", (data) => {
    for (const other of relay.clients) if (other !== socket) other.send(data, { binary: false });
  }),
);
process.stdin.on("end", () => process.exit()).resume();
