// Waits until Streamlit has answered all that was done on this page since the first call.
// The page itself shows no sign between a click and the server's first reply, so this reads the websocket.
async () => {
  // Field numbers in Streamlit's BackMsg, ClientState and ForwardMsg, and two values of the last.
  const [RERUN, FRAGMENT, BY_TIMER, STARTED, FINISHED] = [11, 5, 6, 4, 6];
  const [FOR_A_RERUN, OF_A_FRAGMENT] = [2, 3];

  function fields(bytes) {
    let at = 0;
    const number = (byte = bytes[at++]) => (byte < 128 ? byte : byte - 128 + 128 * number());
    const found = {};
    while (at < bytes.length) {
      const [tag, value] = [number(), number()];
      found[tag >> 3] = tag % 8 ? bytes.subarray(at, (at += value)) : value;
    }
    return found;
  }

  function hear({ data }) {
    const { asked } = window.reruns;
    if (!asked) return;
    const { [STARTED]: started, [FINISHED]: how } = fields(new Uint8Array(data));
    asked.started ||= started;
    const over = how !== undefined && how !== FOR_A_RERUN && (asked.fragment || how !== OF_A_FRAGMENT);
    if (asked.started && over) window.reruns.asked = null;
  }

  if (!window.reruns) {
    window.reruns = { asked: null };
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (bytes) {
      const request = fields(bytes)[RERUN];
      if (request && !fields(request)[BY_TIMER]) {
        window.reruns.asked = { socket: this, fragment: fields(request)[FRAGMENT]?.length };
        this.addEventListener("message", hear);
      }
      return send.call(this, bytes);
    };
  }
  // A widget sends its value, and a reply is drawn, a few turns of the page's event loop later.
  for (let quiet = 0; quiet < 4; ) {
    await new Promise((resolve) => setTimeout(resolve, 15));
    quiet = window.reruns.asked?.socket.readyState === WebSocket.OPEN ? 0 : quiet + 1;
  }
  return true;
}
