// Ask the questions in turn. The page moves on only once the server has stored the label.

import { byId, drawQuestions, drawView } from "./draw.js";

const UNKNOWN = { key: "0", text: "unknown", value: null };

let labeller = localStorage.getItem("labeller");
let view, answers, step, labelId, waiting;

async function send(action, values) {
  waiting = true;
  try {
    const response = await fetch(`api/${action}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${location.hash.slice(1)}`, "Content-Type": "application/json" },
      body: JSON.stringify({ labeller, ...values }),
    }).catch(() => Promise.reject(new Error("The server does not answer; is voxpop label still running?")));
    const body = await response.json();
    if (!response.ok) throw new Error(body.error);
    show(body);
    return true;
  } catch (error) {
    byId("problem").textContent = `${action === "view" ? "" : "Not saved. "}${error.message}`;
    byId("problem").hidden = false;
    byId("who").hidden = Boolean(view);
    return false;
  } finally {
    waiting = false;
  }
}

function show(next) {
  [view, answers, step] = [next, {}, 0];
  for (const { options } of view.questions) options.push(UNKNOWN);
  labelId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.setItem("labeller", labeller);
  byId("problem").hidden = byId("who").hidden = true;
  byId("work").hidden = byId("change-name").hidden = false;
  drawView(view, labeller);
  redraw();
}

function redraw() {
  drawQuestions(view, answers, step, choose);
  byId("accept").hidden = guess() === undefined;
  byId("undo").disabled = !view.last && !Object.keys(answers).length;
}

const guess = () => view.item?.hint[view.questions[step].name];

function choose(at, value) {
  const { name, many } = view.questions[at];
  if (waiting) return;
  if (!many || value === null) return answer(at, value);
  const chosen = new Set(answers[name]);
  if (!chosen.delete(value)) chosen.add(value);
  if (chosen.size) answers[name] = [...chosen];
  else delete answers[name];
  step = chosen.size ? at + 1 : at;
  redraw();
}

function answer(at, value) {
  answers[view.questions[at].name] = value;
  const open = view.questions.findIndex(({ name }) => !(name in answers));
  step = open < 0 ? at : open;
  redraw();
  if (open < 0) send("label", { id: labelId, item: view.item.name, share: view.item.share, answers });
}

function undo() {
  const at = view.questions.findLastIndex(({ name }) => name in answers);
  if (at < 0) return send("undo", view.last);
  delete answers[view.questions[at].name];
  step = view.questions.findIndex(({ name }) => !(name in answers));
  redraw();
}

function askName() {
  view = undefined;
  byId("work").hidden = byId("change-name").hidden = true;
  byId("who").hidden = false;
  byId("name").focus();
}

byId("who").onsubmit = (event) => {
  event.preventDefault();
  labeller = byId("name").value;
  send("view");
};
byId("change-name").onclick = askName;
byId("accept").onclick = () => waiting || answer(step, guess());
byId("undo").onclick = () => waiting || undo();
byId("edit-rules").onclick = () => {
  byId("new-rules").value = view.rules;
  byId("editor").showModal();
};
byId("cancel-rules").onclick = () => byId("editor").close();
byId("save-rules").onclick = async () => {
  if (await send("rules", { rules: byId("new-rules").value })) byId("editor").close();
};
// A button that kept the focus after a click would take the next Enter.
addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
addEventListener("hashchange", () => location.reload());

addEventListener("keydown", (event) => {
  const { key, ctrlKey, metaKey } = event;
  if (byId("editor").open) return void (key === "Enter" && (ctrlKey || metaKey) && byId("save-rules").click());
  const shortcut = metaKey || (ctrlKey && !event.getModifierState("AltGraph"));
  if (!view || waiting || shortcut || event.repeat || (key === "Enter" && event.target.matches("button"))) return;
  const command = [...document.querySelectorAll("[data-key]:not([hidden])")].find((each) => each.dataset.key === key);
  // A key answers the open question, or adds to one that takes several answers.
  const asked = view.item ? [step, view.questions.findIndex(({ many }) => many)].filter((at) => at >= 0) : [];
  const optionOf = (at) => view.questions[at].options.find((option) => option.key === key);
  const at = asked.find(optionOf);
  if (!command && at === undefined) return;
  event.preventDefault();
  if (command) command.click();
  else choose(at, optionOf(at).value);
});

if (labeller) send("view");
else askName();
