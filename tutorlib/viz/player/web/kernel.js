// The backend of a live player: the widget model of widget.py's Channel.

const CONNECTION_POLL_MILLISECONDS = 300;
const REPLY_TIMEOUT_MILLISECONDS = 3000; // after the kernel has finished with a request

class KernelBackend {
  onChange = () => {};
  #queue = new Map(); // key -> a function that creates the message; the latest for a key wins
  #pendingId = null;
  #isUnresponsive = false;

  /** Follow the model `channel` until `signal` is aborted. */
  constructor(channel, signal) {
    this.channel = channel;
    this.kernelId = channel.widget_manager.kernel?.id;
    this.#readState();
    const handlers = {
      change: () => this.#handleUpdate(),
      "msg:custom": ({ font }, [bytes] = []) => font && addFont(font, bytes),
    };
    for (const [name, handler] of Object.entries(handlers)) channel.on(name, handler);
    const timer = setInterval(() => this.#checkConnection(), CONNECTION_POLL_MILLISECONDS);
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      for (const [name, handler] of Object.entries(handlers)) channel.off(name, handler);
    });
  }

  /** No single event reports a restart, a shutdown and a lost socket, so this is polled. */
  get isConnected() {
    const { comm, comm_live, widget_manager } = this.channel;
    if (!comm || !comm_live || this.#isUnresponsive) return false;
    if (!this.kernelId) return true; // a host other than JupyterLab
    const { id, connectionStatus, status } = widget_manager.kernel ?? {};
    return id === this.kernelId && connectionStatus === "connected" && !/dead|restarting/.test(status);
  }

  canDrag(mark) {
    return mark.drag && !this.state.isDisconnected;
  }

  canDraw(panel) {
    return panel.draw && !this.state.isDisconnected;
  }

  setControl(name, value) {
    this.#enqueue(name, () => ({ control: name, value }));
  }

  applyGesture(gesture) {
    this.#enqueue(gesture, () => {
      const { id, step, panel, markIndex: mark, index, axis, view, position, points, sentCount } = gesture;
      const message = { gesture: id, step, panel };
      gesture.sentCount = points?.length;
      if (points) return { ...message, points: points.slice(sentCount) };
      if (axis) return { ...message, mark, position: getDraggedValue(gesture) };
      return { ...message, mark, index, xy: view.toData(...position) };
    });
  }

  requestFont(name) {
    if (this.isConnected) this.channel.send({ font: name }, {});
  }

  #enqueue(key, createMessage) {
    this.#queue.delete(key);
    this.#queue.set(key, createMessage);
    this.#sendNextRequest();
    this.#publishState();
  }

  /** Keep one request in flight, so that fast movements do not accumulate in the kernel. */
  #sendNextRequest() {
    if (!this.isConnected) {
      this.#queue.clear();
      this.#pendingId = null;
    }
    if (this.#pendingId || !this.#queue.size) return;
    const [[key, createMessage]] = this.#queue;
    this.#queue.delete(key);
    const id = (this.#pendingId = `${Math.random()}`);
    // A kernel that another client has restarted becomes idle without replying.
    const checkReply = () => (this.#isUnresponsive ||= this.#pendingId === id);
    const handleStatus = ({ content }) => content.execution_state === "idle" && setTimeout(checkReply, REPLY_TIMEOUT_MILLISECONDS);
    this.channel.send({ id, ...createMessage() }, { iopub: { status: handleStatus } });
  }

  #handleUpdate() {
    this.#isUnresponsive = false;
    if (this.channel.get("reply_to") === this.#pendingId) this.#pendingId = null;
    this.#sendNextRequest();
    this.#publishState();
  }

  #checkConnection() {
    if (this.isConnected !== this.state.isDisconnected) return;
    this.#sendNextRequest();
    this.#publishState();
  }

  #publishState() {
    this.#readState();
    this.onChange();
  }

  #readState() {
    const encoded = this.channel.get("run");
    this.state = {
      run: encoded.serial === this.state?.serial ? this.state.run : createDecoder(encoded)(encoded.root),
      serial: encoded.serial,
      resume: encoded.resume,
      controls: this.channel.get("controls"),
      error: this.channel.get("error"),
      isBusy: this.#pendingId !== null,
      isDisconnected: !this.isConnected,
    };
  }
}
