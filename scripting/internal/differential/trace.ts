// What generated programs print with. It has no types, so that Node can run it as it is.
const lines = [];
let listening = false;

// An error shows as its kind, since each engine words its messages in its own way.
function show(value) {
  if (value instanceof Error) return value.name;
  if (typeof value === "function") return "function";
  if (Array.isArray(value)) return `[${value.map(show).join()}]`;
  if (typeof value !== "object" || value === null) return String(value);
  const members = Object.keys(value).map((key) => `${key}:${show(value[key])}`);
  return `{${members.join()}}`;
}

// Prints a line, and gives its first value back. Top-level code prints nothing, as a reload may run it again.
export function say(...values) {
  if (listening) lines.push(values.map(show).join(" "));
  return values[0];
}

// Gives what a function returns, or else what it throws.
export function attempt(action) {
  try {
    return action();
  } catch (error) {
    return `threw ${show(error)}`;
  }
}

export async function section(title, probe) {
  listening = true;
  say("#", title);
  try {
    await probe();
  } catch (error) {
    say("the probe threw", error);
  }
  listening = false;
}

export function take() {
  return lines.splice(0).join("\n");
}
