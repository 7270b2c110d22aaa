// Lets a student walk through a failing run. The data's shape is in results/walkthrough.py.
// Text from a program only ever becomes text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Scrolls a pane, and never the page, until a part of it is in sight.
function reveal(pane, part) {
  const outer = pane.getBoundingClientRect();
  const inner = part.getBoundingClientRect();
  const margin = Math.min(20, (outer.height - inner.height) / 2);
  if (inner.top < outer.top + margin || inner.bottom > outer.bottom - margin) {
    pane.scrollTop += inner.top - outer.top - Math.max((outer.height - inner.height) / 2, 0);
  }
}

// The frames at one moment, and what differs from the moment before.
class Variables {
  constructor(shown, before, after) {
    this.shown = shown;
    this.changes = [];
    this.names = new Map();
    const earlier = before.map((index) => shown[index]).filter((frame) => frame.state !== "gap");
    const frames = after.map((index) => shown[index]);
    const drawn = frames.map((frame, depth) => {
      // After a return, a deep stack shows a frame that was left out before.
      const isNew = depth === frames.length - 1;
      const old = earlier.find((one) => one.identity === frame.identity) ?? (isNew ? undefined : frame);
      return this.frame(frame, old, isNew);
    });
    this.elements = drawn.filter(Boolean).reverse();
  }

  frame(frame, old, isRunning) {
    if (frame.state === "gap") return element("p", "gap", frame.text);
    if (!frame.name && !frame.parts.length && !isRunning) return null;
    const title = frame.name || (isRunning ? "Variables" : "Global variables");
    const rows = this.parts(frame, old).map(([one, was]) => {
      if (one.state === "gap") return element("div", "gap", one.text);
      const value = element("div", "value", this.value(one, was, one.name));
      const other = this.names.get(one.identity);
      if (other) value.append(element("span", "gap", `shared with ${other}`));
      else if (one.identity) this.names.set(one.identity, frame.name ? `${one.name} in ${frame.name}` : one.name);
      return element("div", "variable", element("code", "name", one.name), " ", value);
    });
    const heading = element("p", "title", title, isRunning ? "" : element("span", "gap", frame.name ? " waits" : ""));
    return element("div", isRunning ? "frame running" : "frame", heading, ...rows);
  }

  // Each part, with the part of that name that there was before.
  parts(whole, old) {
    const earlier = new Map((old?.parts ?? []).map((index) => [this.shown[index].name, this.shown[index]]));
    // A part that was left out before is not known to have changed.
    const wasCut = earlier.get("")?.state === "gap";
    return whole.parts.map((index) => this.shown[index]).map((one) => [one, earlier.get(one.name) ?? (wasCut ? one : undefined)]);
  }

  value(one, old, path) {
    if (one.parts.length) {
      const pairs = this.parts(one, old);
      const told = this.changes.length;
      const cells = pairs.map(([part, was]) => {
        if (part.state === "gap") return element("div", "part gap", part.text);
        const label = part.name.startsWith("{") ? "" : part.name.replace(/^\[(.*)\]$/, "$1");
        return element("div", "part", element("span", "label", label), " ", this.value(part, was, path + part.name));
      });
      const isTable = pairs.some(([part]) => part.parts.length);
      const parts = element("div", isTable ? "parts rows" : "parts", ...cells);
      if (old && old.parts.length > one.parts.length && one.state === old.state && pairs.at(-1)[0].state !== "gap") {
        parts.classList.add("changed");
        this.changes.push(`${path} has become shorter.`);
      }
      // A string that changes in several letters is told as a whole.
      if (one.text && this.changes.length > told + 1) this.changes.splice(told, Infinity, `${path} is now ${one.text}.`);
      return element("div", "", one.text ? element("code", "", one.text) : "", parts);
    }
    if (one.state === "unset") return element("span", "unset", "not set");
    if (old && old.text === one.text && !old.parts.length) return element("code", "", one.text);
    const was = old?.text && old.state !== "unset" ? ` (was ${old.text})` : "";
    this.changes.push(`${path} is now ${one.text}${was}.`);
    return element("code", "", element("mark", "changed", one.text));
  }
}

class Stepper {
  constructor(root) {
    const data = JSON.parse(root.querySelector("script").textContent);
    this.root = root;
    this.total = data.total;
    this.wrong = data.wrong;
    this.shown = data.shown.map(([name, text = "", parts = [], identity = 0, state = ""]) => ({ name, text, parts, identity, state }));
    this.moments = data.moments.map(([step, file, line, before, after, words, output]) => ({ step, file, line, before, after, words, output }));
    this.files = JSON.parse(root.dataset.files);
    this.lineNames = JSON.parse(root.dataset.lineNames);
    this.slider = root.querySelector("input");
    this.jumps = [...document.querySelectorAll(`[data-stepper="${root.id}"]`)];
    this.listen();
    for (const one of [root, ...this.jumps]) one.hidden = false;
    this.go(0);
  }

  listen() {
    const { root, slider } = this;
    slider.addEventListener("input", () => this.go(slider.valueAsNumber));
    root.addEventListener("toggle", () => this.go(this.at));
    root.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.by) this.go(this.at + Number(dataset.by));
      if (dataset.go) this.go(Number(dataset.go));
    });
    root.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: this.at - 1, ArrowRight: this.at + 1, Home: 0, End: Infinity }[event.key];
      if (to === undefined || !root.open || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.go(to);
    });
    for (const button of this.jumps) {
      button.addEventListener("click", () => {
        root.open = true;
        this.go(Number(button.dataset.go));
        slider.focus({ preventScroll: true });
        root.querySelector(".stage").scrollIntoView({ block: "nearest" });
      });
    }
  }

  go(to) {
    const last = this.moments.length - 1;
    if (Math.abs(to - this.at) > 1) this.running = undefined;
    this.at = this.slider.value = Math.min(Math.max(to, 0), last);
    const moment = this.moments[this.at];
    this.slider.setAttribute("aria-valuetext", `Step ${moment.step + 1} of ${this.total}`);
    // A button that is really disabled would lose the keyboard's focus.
    this.root.querySelector('[data-by="-1"]').setAttribute("aria-disabled", this.at === 0);
    this.root.querySelector('[data-by="1"]').setAttribute("aria-disabled", this.at === last);
    const variables = new Variables(this.shown, moment.before, moment.after);
    this.tell(moment, variables.changes, this.showCode(moment));
    this.showVariables(variables);
    this.showOutput();
  }

  // Copies the page's own listing, so the code is stored once. Returns the line's text.
  showCode({ file, line }) {
    const pane = this.root.querySelector(".code");
    if (this.file !== file) {
      this.file = file;
      const listing = [...document.querySelectorAll("[data-file]")].find((one) => one.dataset.file === this.files[file]);
      pane.replaceChildren();
      for (const one of listing.querySelectorAll(".line")) {
        const copy = pane.appendChild(element("div", "line", one.firstChild.cloneNode(true)));
        copy.dataset.line = one.dataset.line;
      }
    }
    pane.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = pane.children[line - 1];
    current.setAttribute("aria-current", "step");
    reveal(pane, current);
    return current.textContent.trim();
  }

  tell(moment, changes, code) {
    const line = this.lineNames[`${moment.file}:${moment.line}`] ?? `line ${moment.line}`;
    const place = this.files.length > 1 ? `${this.files[moment.file]}, ${line}` : line;
    const skipped = moment.step - (this.moments[this.at - 1]?.step ?? -1) - 1;
    const notes = this.jumps.filter((one) => Number(one.dataset.go) === this.at).map((one) => one.parentElement.querySelector(".said")?.textContent);
    const heard = skipped ? [] : moment.output.filter(([kind]) => kind !== "gap").map(([kind, text]) => `${kind === "typed" ? "Typed" : "Prints"}: ${text}. `);
    const told = this.root.querySelector(".told");
    told.replaceChildren(
      element("strong", "", `Step ${moment.step + 1} of ${this.total}, ${place}. `),
      element("span", "unseen", `${code}. `),
      skipped ? element("span", "gap", `${skipped === 1 ? "1 step is" : `${skipped} steps are`} left out before this. `) : "",
      [moment.words, ...changes.slice(0, 3), changes.length > 3 ? `${changes.length - 3} more ${changes.length === 4 ? "is" : "are"} marked.` : ""].join(" "),
      element("span", "unseen", " ", ...heard),
      element("span", "note", notes.find(Boolean) ?? (moment.step === this.wrong ? "The failure shows here." : "")),
    );
    told.scrollTop = 0;
  }

  showVariables(variables) {
    const pane = this.root.querySelector(".variables");
    pane.replaceChildren(...variables.elements);
    const changed = pane.querySelector(".changed");
    // The running function is at the top.
    const running = this.moments[this.at].after.map((index) => this.shown[index].identity).at(-1);
    if (running !== this.running) pane.scrollTop = 0;
    this.running = running;
    if (changed) reveal(pane, changed);
  }

  showOutput() {
    const pane = this.root.querySelector(".output");
    const pieces = this.moments.slice(0, this.at + 1).flatMap((moment) => moment.output);
    const drawn = pieces.map(([kind, text]) => {
      if (kind === "differs") return element("mark", "", text.trim() ? text : text.replaceAll(" ", "·").replaceAll("\n", "↵\n"));
      return kind === "plain" ? text : element(kind === "typed" ? "kbd" : "span", kind, text);
    });
    pane.firstChild.replaceChildren(...(drawn.length ? drawn : [element("span", "gap", "Nothing is printed so far.")]));
    pane.scrollTop = pane.scrollHeight;
  }
}

for (const root of document.querySelectorAll(".stepper")) new Stepper(root);
