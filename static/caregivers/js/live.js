// A staff socket that mends itself. The server speaks every few seconds, so silence means a dead link.
const SILENT_MS = 15000;
const RETRY_MS = 2000;
const UNAUTHORISED = 4401;

export function stayConnected(path, { onFrame, onLost, onRefused }) {
  let socket, watchdog;

  function drop(event) {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    if (event?.code === UNAUTHORISED) return onRefused();
    onLost();
    setTimeout(open, RETRY_MS);
  }

  function expectWord() {
    clearTimeout(watchdog);
    watchdog = setTimeout(drop, SILENT_MS);
  }

  function open() {
    socket = new WebSocket(`${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`);
    socket.onclose = drop;
    socket.onmessage = (event) => {
      expectWord();
      onFrame(JSON.parse(event.data));
    };
    expectWord();
  }

  open();
  return (frame) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(frame));
}
