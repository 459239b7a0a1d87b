// Follows links and sends forms without leaving the page, so that long work can be cancelled.
// The server never changes a version of the settings. Each tab remembers which one it has reached.

// An import would lack the app's token, so drafts.js is loaded first and leaves this behind.
const { drafts } = globalThis;
const { UNSENT, purpose } = drafts;
const find = (selector, root = document) => root.querySelector(selector);
const [notice, job] = [find("#alert"), find("#job")];
const QUIET_MS = 400;
const TYPING_MS = 250;
let queue = Promise.resolve();
let waiting = 0;
let typing = null;
let cancel = () => {};
// The address of the page on the screen. After Back, `location` has already moved on from it.
let shown = new URL(location.href);

const uploadOf = (url) => url.pathname.split("/")[1];

/** The address with this tab's latest version. With `keep`, a version that it names stays. */
function current(address, keep) {
  const url = new URL(address);
  const reached = sessionStorage.getItem(uploadOf(url));
  if (reached && !(keep && url.searchParams.has("v"))) url.searchParams.set("v", reached);
  return url;
}

function count(more) {
  waiting += more;
  document.body.ariaBusy = String(waiting > 0 || typing !== null);
}

function say(text) {
  find("span", notice).textContent = text;
  notice.hidden = !text;
}

/** Requests go one after another, so that each starts from the version that the last one made. */
function enqueue(work) {
  count(1);
  queue = queue.then(async () => {
    const headers = { Job: crypto.randomUUID() };
    const stop = new AbortController();
    const ask = (method) => fetch(job.dataset.address, { method, headers });
    cancel = () => {
      stop.abort();
      ask("DELETE");
    };
    const watch = setInterval(async () => {
      job.hidden = false;
      find("span", job).textContent = (await (await ask("GET")).text()) || "Working";
    }, QUIET_MS);
    find("span", job).textContent = "Working";
    say("");
    try {
      await work(async (url, options) => {
        const response = await fetch(url, { ...options, headers, signal: stop.signal });
        if (!response.ok) throw new Error(await response.text());
        return response;
      });
    } catch (error) {
      if (stop.signal.aborted) say("Cancelled. Nothing was changed.");
      else say(error instanceof TypeError ? "The app has stopped. Start it again." : error.message);
    } finally {
      const record = shown.pathname === location.pathname ? "replaceState" : "pushState";
      if (shown.pathname !== "/quit") history[record](null, "", shown);
      clearInterval(watch);
      job.hidden = true;
      count(-1);
    }
  });
}

function keepDrafts() {
  count(1);
  drafts.remember(shown.pathname).then(() => count(-1));
}

/** Shows a page. While the user types, only the parts that follow from the typing are replaced. */
async function show(response, { focus, partly } = {}) {
  const next = new DOMParser().parseFromString(await response.text(), "text/html");
  const url = new URL(response.url);
  const moved = url.pathname !== shown.pathname;
  const loading = !find("main").childElementCount;
  if (moved && !loading) keepDrafts();
  shown = url;
  if (url.searchParams.has("v")) sessionStorage.setItem(uploadOf(url), url.searchParams.get("v"));
  document.title = next.title;
  const all = (selector) => (moved ? [] : [...document.querySelectorAll(selector)]);
  const scrolled = all("[data-scrolls]").map((each) => [each.id, each.scrollLeft, each.scrollTop]);
  const opened = all("details[id][open]").map((each) => each.id);
  const active = moved ? "" : document.activeElement.id;
  const unsent = new Map(all(UNSENT).map((form) => [purpose(form), form]));
  for (const part of partly ? all("[data-follows]") : [find("#page")]) {
    part.replaceWith(next.getElementById(part.id) ?? part);
  }
  for (const form of all("form")) {
    const filled = unsent.get(purpose(form));
    if (filled && filled !== form) form.replaceWith(filled);
  }
  if (moved || loading) drafts.restore(url.pathname);
  keepDrafts();
  if (partly) return;
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const [id, left, top] of scrolled) document.getElementById(id)?.scrollTo(left, top);
  if (moved) scrollTo(0, 0);
  const wanted = (focus && find(focus)) || document.getElementById(active);
  const target = wanted ?? find(".question.open") ?? find("main");
  target.focus({ preventScroll: target.matches("main") });
}

async function post(send, form, body) {
  const url = new URL(form.getAttribute("action") ?? "", shown);
  const response = await send(url, { method: "POST", body }).catch((error) => {
    // A menu must not go on showing a choice that was cancelled or refused.
    if ("atOnce" in form.dataset) form.reset();
    throw error;
  });
  delete form.dataset.unsent;
  await show(response, { partly: "live" in form.dataset });
}

function submit(form, submitter) {
  const body = new FormData(form, submitter);
  enqueue((send) => post(send, form, body));
}

/** Sends the entries on the screen before the user leaves it. Throws if one is unfinished or refused. */
async function sendUnsent(send) {
  for (const form of document.querySelectorAll(`${UNSENT}:has([name=change])`)) {
    const typed = [...form.querySelectorAll("input:not([type=hidden])")].some((x) => x.value);
    if (form.checkValidity()) await post(send, form, new FormData(form));
    else if (typed && !form.reportValidity()) throw new Error("Finish this entry, or empty it.");
  }
}

function follow(link) {
  enqueue(async (send) => {
    if (link.pathname !== shown.pathname) await sendUnsent(send);
    // Undo names its version. Any other link goes to the latest, which may be newer than the link.
    const response = await send(current(link.href, link.id === "undo"));
    if (link.download) save(await response.blob(), link.download);
    else await show(response, { focus: link.dataset.opens });
  });
}

function save(content, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Sends what was typed but is still waiting for a pause. */
function flush() {
  if (!typing) return;
  clearTimeout(typing.timer);
  if (typing.form.checkValidity()) submit(typing.form);
  typing = null;
  count(0);
}

document.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  target.closest("form")?.setAttribute("data-unsent", "");
  keepDrafts();
  if (target.id === "column") find("#value").placeholder = target.selectedOptions[0].dataset.hint;
  const form = target.closest("form[data-live], form[data-at-once]");
  if (typing?.form !== form) flush();
  if (!form) return;
  clearTimeout(typing?.timer);
  typing = { form, timer: setTimeout(flush, target.type === "radio" ? 0 : TYPING_MS) };
  count(0);
});

document.addEventListener("reset", ({ target }) => {
  target.removeAttribute("data-unsent");
  keepDrafts();
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  flush();
  const question = event.target.dataset.confirm;
  if (!question || confirm(question)) submit(event.target, event.submitter);
});

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  const copier = event.target.closest("[data-copies]");
  if (copier) {
    await navigator.clipboard.writeText(find(copier.dataset.copies).textContent);
    copier.textContent = "Copied";
  } else if (link && (event.ctrlKey || event.metaKey || event.shiftKey)) {
    link.href = current(link.href, true);
  } else if (link) {
    event.preventDefault();
    flush();
    follow(link);
  }
});

document.addEventListener("keydown", (event) => {
  const undoing = event.key === "z" && (event.ctrlKey || event.metaKey);
  if (undoing && !event.target.matches("input, textarea")) find("#undo")?.click();
  if (event.key === "Escape") find(job.hidden ? "#close-line" : "#job button")?.click();
});

document.addEventListener("refused", (event) => say(event.detail));
find("button", notice).addEventListener("click", () => say(""));
find("button", job).addEventListener("click", () => cancel());

// Back and Forward act as links to a step do, so they keep the changes that were made since.
addEventListener("popstate", () => {
  const address = location.href;
  clearTimeout(typing?.timer);
  typing = null;
  enqueue(async (send) => {
    await sendUnsent(send);
    await show(await send(current(address, false)));
  });
});

const returning = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
enqueue(async (send) => {
  await drafts.recall();
  if (shown.pathname !== "/") await show(await send(current(shown, !returning)));
  else drafts.restore("/");
  keepDrafts();
});
