// Gives the name of every global, and of every member of a global or its prototype.
// It runs both in a bare context of Node and in a script's runtime.
function builtIns() {
  const names = [];
  const members = (path, holder) => {
    for (const key of Reflect.ownKeys(holder)) {
      if (/^\$[^1]/.test(String(key))) continue; // RegExp.$1 stands for its kind
      names.push(typeof key === "symbol" ? `${path}[${key.description}]` : `${path}.${key}`);
    }
  };
  const roots = { TypedArray: Object.getPrototypeOf(Uint8Array) };
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (!["globalThis", "console", "builtIns"].includes(name)) roots[name] = globalThis[name];
  }
  for (const [name, value] of Object.entries(roots)) {
    names.push(name);
    if (Object(value) !== value) continue;
    members(name, value);
    if (value.prototype) members(`${name}.prototype`, value.prototype);
  }
  return names.sort().join(" ");
}
