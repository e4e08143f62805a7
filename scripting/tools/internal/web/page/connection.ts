import type { Reply, Request, Update } from "./protocol";

/** "refused" means that a server answers but does not know this page's token: it was restarted. */
export type LinkState = "open" | "lost" | "refused";

export interface Listener {
  link(state: LinkState): void;
  frame(bytes: ArrayBuffer, update: Update): void;
  refusal(message: string): void;
}

const longestRetry = 2000;
const hiddenPace = 250;
const largestRequest = 1 << 20;

/** Adds this run's token to a path of the server. */
export function address(path: string, query: Record<string, string> = {}): URL {
  const url = new URL(path, location.href);
  const token = new URLSearchParams(location.search).get("token") ?? "";
  url.search = new URLSearchParams({ ...query, token }).toString();
  return url;
}

/** The socket to the sandbox. It reconnects by itself. */
export class Connection {
  private socket?: WebSocket;
  /** Waits for the frame that follows it, since it may name that frame's entities. */
  private update: Update = {};
  private retry = 0;
  private lastId = 0;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  /** The newest move of a drag, while the request before it is on its way. */
  private heldBack?: Request;
  private lastReply?: Promise<Reply>;

  constructor(private readonly listener: Listener) {}

  get awaitsReply(): boolean {
    return this.waiting.size > 0;
  }

  open(): void {
    const url = address("/socket");
    url.protocol = "ws:";
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.socket = socket;
      this.retry = 0;
      this.listener.link("open");
    };
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => this.receive(socket, event.data);
    socket.onclose = () => void this.recover();
  }

  /** Sends a request that needs no answer. */
  tell(request: Request): void {
    this.socket?.send(JSON.stringify(request));
  }

  /** Sends a request. A refusal goes to the listener as well as into the reply. */
  async ask(request: Request): Promise<Reply> {
    const { heldBack } = this;
    this.heldBack = undefined;
    if (heldBack) void this.ask(heldBack); // nothing overtakes it, or an undo would miss the end of its drag
    const id = ++this.lastId;
    const text = JSON.stringify({ ...request, id });
    this.lastReply = new Promise<Reply>((resolve) => {
      if (!this.socket) return resolve({ id, error: "The sandbox is not connected." });
      if (new Blob([text]).size > largestRequest) return resolve({ id, error: "That is more than the 1 MiB that one edit can hold." });
      this.waiting.set(id, resolve);
      this.socket.send(text);
    });
    const reply = await this.lastReply;
    if (reply.error) this.listener.refusal(reply.error);
    return reply;
  }

  /** Like ask, for drags: of the moves that join the one before, only the newest waits its turn. */
  async adjust(request: Request): Promise<void> {
    if (request.joins) {
      this.heldBack = request;
      await this.lastReply;
      if (this.heldBack !== request) return;
      this.heldBack = undefined;
    }
    await this.ask(request);
  }

  private receive(socket: WebSocket, data: string | ArrayBuffer): void {
    if (typeof data === "string") {
      this.update = JSON.parse(data) as Update;
      return;
    }
    // The server sends a frame only when asked, so a slow page gets fewer and never falls behind.
    const next = (): void => {
      if (socket === this.socket) this.tell({ do: "next" });
    };
    if (document.hidden) setTimeout(next, hiddenPace);
    else next();
    const { update } = this;
    this.update = {};
    this.listener.frame(data, update);
    for (const reply of update.replies ?? []) {
      this.waiting.get(reply.id)?.(reply);
      this.waiting.delete(reply.id);
    }
  }

  private async recover(): Promise<void> {
    this.socket = undefined;
    this.update = {};
    for (const [id, resolve] of this.waiting) resolve({ id, error: "The connection was lost before the sandbox answered." });
    this.waiting.clear();
    this.listener.link("lost");
    for (;;) {
      this.retry = Math.min(longestRetry, this.retry * 2 + 100);
      await new Promise((resolve) => setTimeout(resolve, this.retry));
      // A failed socket does not say why, and a plain request does.
      const response = await fetch(address("/"), { method: "HEAD" }).catch(() => undefined);
      if (response?.ok) return this.open();
      this.listener.link(response ? "refused" : "lost");
    }
  }
}
