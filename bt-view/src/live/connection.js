// Talks to the program. `routes.rs` is the other side.

const SHOWN_WAIT_MS = 40;
const HIDDEN_WAIT_MS = 1000;
const RETRY_MS = 1000;
const TIMEOUT_MS = 15_000;
const FORBIDDEN = 403;
const NOT_FOUND = 404;
const GONE = 410;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives the response. An error has a `status` if the program refused, and none if it did not answer. */
async function post(question) {
  const response = await fetch(location.pathname, { method: "POST", body: JSON.stringify(question), signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response;
}

const ask = async (question) => (await post(question)).json();

/** The watch of one agent. It asks for news until it is closed, and starts again whenever it is cut off. */
class Connection {
  /** `listener` has `wantsTicks()`, `connected(name)`, `heard(news)` and `failed(error)`. */
  constructor(agent, listener) {
    Object.assign(this, { agent, listener, page: null, isClosed: false, hasMissedNews: false });
    this.run();
  }

  async run() {
    while (!this.isClosed) {
      const news = await this.fetchNews().catch((error) => this.recover(error));
      if (news && !this.isClosed) this.listener.heard(news);
    }
    // It may have been closed before it had its number.
    this.close();
  }

  async fetchNews() {
    if (this.page === null) {
      const { page, name } = await ask({ ask: "watch", agent: this.agent });
      this.page = page;
      if (this.isClosed) return null;
      this.listener.connected(name);
    }
    const wantsTicks = this.listener.wantsTicks();
    const startOver = this.hasMissedNews && wantsTicks;
    const news = await ask({ ask: "news", page: this.page, wait: document.hidden ? HIDDEN_WAIT_MS : SHOWN_WAIT_MS, wantsTicks, startOver });
    if (startOver) this.hasMissedNews = false;
    return news;
  }

  async recover(error) {
    if (this.isClosed) return;
    this.hasMissedNews = true;
    if (error.status === GONE) {
      this.page = null;
      return;
    }
    this.listener.failed(error);
    if (error.status === NOT_FOUND) this.close();
    else await sleep(RETRY_MS);
  }

  send(question) {
    if (this.page === null) return Promise.reject(new Error("the page is not connected"));
    return post({ ...question, page: this.page });
  }

  /** Lets the agent go. A beacon is sent even from a page that is closing. */
  close() {
    this.isClosed = true;
    if (this.page !== null) navigator.sendBeacon(location.pathname, JSON.stringify({ ask: "leave", page: this.page }));
    this.page = null;
  }
}
