// Keeps what was entered but not yet sent, so that it is still there after a reload.
// The app holds these drafts in its memory, since a browser writes its own storage to disk.

const UNSENT = "form[data-unsent]";
const address = document.querySelector("#job").dataset.drafts;
const earlier = sessionStorage.getItem("tab");
// A duplicated tab inherits the name of the first, so every load takes a new one.
const tab = crypto.randomUUID();
let drafts = {};
let stored = earlier ? null : "{}";
let storing = Promise.resolve();

/** Identifies a form by its hidden fields, which say what it changes. */
const purpose = (form) =>
  [form.id, ...[...form.querySelectorAll("[type=hidden]")].map((x) => x.value).sort()].join();

const entries = (form) => String(new URLSearchParams(new FormData(form)));

/** Fetches the drafts that this tab had before it was loaded. */
async function recall() {
  if (earlier) drafts = await (await fetch(address, { headers: { Tab: earlier } })).json();
}

/** Records the unsent forms on the screen as the drafts of the page at this path. */
function remember(path) {
  const forms = [...document.querySelectorAll(UNSENT)];
  drafts[path] = Object.fromEntries(forms.map((form) => [purpose(form), entries(form)]));
  if (!forms.length) delete drafts[path];
  const store = async () => {
    const body = JSON.stringify(drafts);
    if (body === stored) return;
    await fetch(address, { method: "PUT", headers: { Tab: tab }, body });
    sessionStorage.setItem("tab", tab);
    stored = body;
  };
  // If the app has stopped, the next request that the user makes will say so.
  storing = storing.then(store).catch(() => {});
  return storing;
}

/** Enters this page's drafts into its forms again. */
function restore(path) {
  const kept = drafts[path] ?? {};
  for (const form of document.forms) {
    const draft = kept[purpose(form)];
    if (draft !== undefined && draft !== entries(form)) fill(form, new URLSearchParams(draft));
  }
}

function fill(form, draft) {
  const fields = [...form.querySelectorAll("input:not([type=file]), select, textarea")];
  for (const name of new Set(fields.map((field) => field.name))) {
    const values = draft.getAll(name);
    const alike = fields.filter((field) => field.name === name);
    alike.forEach((field, at) => {
      if (field.matches("[type=checkbox], [type=radio]")) {
        field.checked = values.includes(field.value);
      } else if (field.type !== "hidden") {
        field.value = values[at];
      } else {
        // A list that is put in order has a hidden field in each entry.
        const entry = alike.find((each) => each.value === values[at])?.closest("li");
        entry?.parentElement.append(entry);
      }
    });
  }
  form.hidden = false;
  form.closest("details")?.setAttribute("open", "");
  for (const field of fields) field.dispatchEvent(new Event("input", { bubbles: true }));
}

globalThis.drafts = { UNSENT, purpose, recall, remember, restore };
