import type { Editor } from "../editor";
import { byId, element, plural, setText } from "../element";
import { type IconName, icon, iconButton } from "../icons";
import type { Button, Field, Inspection, Json, Part, Request } from "../protocol";
import { type Control, labelled, textControl } from "./control";
import { deleteSelection, duplicateSelection, mayRemove } from "./entities";
import { checkControl, entityControl } from "./fields";
import { foldable, grouped } from "./folds";
import { type Choice, openMenu } from "./menu";
import { fieldControl } from "./nullable";
import { rotationControl, vectorControl } from "./numbers";
import { finishTyping, Typing } from "./typing";

/** Puts the newest values into what has been built. */
type Binding<T> = (source: T) => void;
/** Names a script or a component in a request. */
type Target = Omit<Request, "do">;

const componentIcons: Record<string, IconName> = { mesh: "box", collider: "empty", body: "sphere", camera: "camera", light: "light", sprite: "sprite" };
/** The parts of an inspection that change without changing which controls it needs. */
const live = new Set(["value", "overridden", "tuned", "inherited", "overPrefab", "problem", "text", "active", "enabled", "position", "rotation", "scale", "tags", "unkept", "parent", "default"]);

/** The selected entity's transform, components and scripts. */
export class Inspector {
  private readonly root = byId("inspector");
  private readonly typing = new Typing(this.root);
  private bindings: Binding<Inspection>[] = [];
  private layout = "";
  private newest?: Inspection;
  private unanswered = 0;
  /** What the last edit was of, until the next press. More edits of it are the moves of a drag, or of a colour picker. */
  private dragged = "";

  constructor(private readonly editor: Editor) {
    this.root.append(placeholder(false));
    const endDrag = (): void => {
      this.dragged = "";
    };
    addEventListener("pointerdown", endDrag, { capture: true });
    addEventListener("keydown", (event) => (event.key === "Shift" ? undefined : endDrag()), { capture: true });
    editor.onSelect(() => editor.selection !== this.newest?.key && finishTyping());
  }

  show(inspection: Inspection): void {
    this.newest = inspection;
    const layout = JSON.stringify([inspection.key || this.editor.selection, { ...inspection, name: "" }], (key, value) => (live.has(key) ? undefined : value));
    const rebuilds = layout !== this.layout;
    if (rebuilds && this.root.matches(":active")) {
      requestAnimationFrame(() => this.newest === inspection && this.show(inspection)); // or the click or the drag would be lost
      return;
    }
    if (!rebuilds && this.unanswered > 0) return; // these values are older than the edit
    this.typing.around(() => {
      if (rebuilds) {
        this.layout = layout;
        this.bindings = [];
        this.root.replaceChildren(...(inspection.key ? this.build(inspection) : [placeholder(this.editor.selection !== "")]));
        this.root.dataset.key = inspection.key;
      }
      for (const binding of this.bindings) binding(inspection);
    });
  }

  /** Sends an edit, then shows what the engine has, which undoes a refused one. */
  private async edit(request: Request): Promise<void> {
    const target = JSON.stringify({ ...request, value: null });
    const joins = target === this.dragged;
    this.dragged = target;
    this.unanswered++;
    await this.editor.connection.adjust({ ...request, joins });
    this.unanswered--;
    if (this.newest) this.show(this.newest);
  }

  private bound(control: Control, read: (inspection: Inspection) => Json): Control {
    this.bindings.push((inspection) => control.show(read(inspection)));
    return control;
  }

  private build(inspection: Inspection): HTMLElement[] {
    const { key: entity, components = [], scripts = [] } = inspection;
    const send = (action: string, name?: string) => (value: Json) => void this.edit({ do: action, entity, name, value });
    const active = this.bound(checkControl(send("setActive")), (now) => now.active).root;
    const name = this.bound(textControl(String, send("setName")), (now) => now.name).root;
    active.title = active.ariaLabel = "Active";
    name.ariaLabel = "Name";
    const tags = element("span", "tags");
    this.bindings.push((now) => setText(tags, (now.tags ?? []).map((tag) => `#${tag}`).join(" ")));
    const add = element("button", { id: "add-part", onclick: async () => openMenu(add, await this.additions(inspection)) }, icon("plus"), "Add script or component");
    const duplicate = iconButton("copy", "Duplicate the entity (Ctrl+D)", () => void duplicateSelection(this.editor));

    return [
      element("div", "identity", active, name, duplicate, iconButton("trash", "Delete the entity", () => void deleteSelection(this.editor))),
      element("p", "facts dim", element("code", { title: "Id" }, entity), tags),
      this.section({ part: "Transform" }, [icon("move"), element("h3", "", "Transform")], [
        labelled("position", this.bound(vectorControl(3, send("setTransform", "position")), (now) => now.position)),
        labelled("rotation", this.bound(rotationControl(send("setTransform", "rotation")), (now) => now.rotation)),
        labelled("scale", this.bound(vectorControl(3, send("setTransform", "scale")), (now) => now.scale)),
        labelled("parent", this.bound(entityControl(this.editor, { kind: "entity" }, send("setParent")), (now) => now.parent)),
      ]),
      ...scripts.map((part, index) => {
        const nth = scripts.slice(0, index).filter((other) => other.name === part.name).length;
        return this.script({ entity, part: part.name, nth }, part, (now) => now.scripts?.[index] ?? part);
      }),
      ...components.map((part, index) => this.component({ entity, part: part.name }, part, (now) => now.components?.[index] ?? part)),
      add,
      this.unkept(entity),
    ];
  }

  /** Lists the entity's changes that wait for Keep. It comes last, so that no control moves when it appears. */
  private unkept(entity: string): HTMLElement {
    const [heading, list] = [element("strong"), element("p")];
    const discard = element("button", { onclick: () => void this.editor.connection.ask({ do: "discard", value: entity }) }, "Discard");
    discard.title = "Take back all that is not kept on this entity";
    const note = element("div", { id: "unkept" }, heading, discard, list);
    this.bindings.push(({ unkept = [] }: Inspection): void => {
      note.hidden = unkept.length === 0;
      setText(heading, `Not kept: ${plural(unkept.length, "change")}`);
      setText(list, unkept.join("\n"));
    });
    return note;
  }

  private async additions({ key: entity, components = [] }: Inspection): Promise<Choice[]> {
    const { connection } = this.editor;
    const catalog = await this.editor.freshCatalog();
    const adding = (action: string, part: string) => () => void connection.ask({ do: action, entity, part, value: {} });
    return [
      ...(catalog.scripts ?? []).map(({ name, native }): Choice => ({ label: name, icon: "script", detail: native ? "Go" : "script", choose: adding("addScript", name) })),
      ...(catalog.components ?? [])
        .filter((name) => !components.some((part) => part.name === name))
        .map((name): Choice => ({ label: name, icon: componentIcons[name] ?? "empty", detail: "component", choose: adding("setComponent", name) })),
    ];
  }

  private section({ part = "", nth = 0 }: Target, heading: (Node | false | undefined)[], body: (Node | false | undefined)[]): HTMLElement {
    const section = foldable(part, heading, body);
    Object.assign(section.dataset, { part, nth });
    return section;
  }

  private remover(action: string, target: Target): HTMLElement {
    return iconButton("close", `Remove ${target.part}`, async () => {
      if (await mayRemove(this.editor, `this entity's ${target.part} and its values`)) await this.editor.connection.ask({ ...target, do: action });
    });
  }

  private component(target: Target, part: Part, read: (now: Inspection) => Part): HTMLElement {
    const heading = [icon(componentIcons[part.name] ?? "empty"), element("h3", "component", part.name), this.remover("removeComponent", target)];
    const commit = (name: string, value: Json): Request => ({ ...target, do: "setComponent", name, value: { [name]: value } });
    return this.section(target, heading, this.fields(target, part, read, commit));
  }

  private script(target: Target, part: Part, read: (now: Inspection) => Part): HTMLElement {
    const enabled = this.bound(checkControl((value) => void this.edit({ ...target, do: "setEnabled", value })), (now) => read(now).enabled ?? false).root;
    enabled.title = enabled.ariaLabel = "Enabled";
    const heading = [icon("script"), element("h3", "", part.name), part.native && element("span", "badge", "Go"), enabled, this.remover("removeScript", target)];

    const state = (part.state ?? []).map(({ name }, i) => {
      const text = element("code");
      this.bindings.push((now) => {
        text.title = read(now).state?.[i]?.text ?? "";
        setText(text, text.title);
      });
      return labelled(name, { root: text, show() {} });
    });
    const orphans = (part.orphans ?? []).map(({ name, text, reason, file }) => {
      const discard = iconButton("trash", "Discard the stored value", async () => {
        if (await mayRemove(this.editor, `the stored value of “${name}”`, file)) await this.edit({ ...target, do: "discardField", name });
      });
      return element("div", "orphan", labelled(name, { root: element("code", "", text), show() {} }, discard), reason && element("p", "dim", reason));
    });
    return this.section(target, heading, [
      part.missing && element("p", "callout warning", icon("warning"), "No script has this name now. Its values are kept until it is back."),
      part.fault !== undefined && element("p", "callout error", icon("error"), `Paused until the next good save: ${part.fault}`),
      ...this.fields(target, part, read, (name, value) => ({ ...target, do: "setField", name, value })),
      state.length > 0 && element("div", "state", element("h4", "", "Private state"), ...state),
      orphans.length > 0 && element("div", "orphans", element("h4", "", "Stored, but not in use"), ...orphans),
    ]);
  }

  /** Gives the rows of the fields and the buttons, in their groups. */
  private fields(target: Target, part: Part, read: (now: Inspection) => Part, commit: (name: string, value: Json) => Request): HTMLElement[] {
    const fields = (part.fields ?? []).map((field, i) => {
      const control = fieldControl({ editor: this.editor, classes: part.classes ?? [] }, field, (value) => void this.edit(commit(field.name, value)));
      return { group: field.group, row: this.fieldRow(target, field, control, (now) => read(now).fields?.[i] ?? field) };
    });
    const buttons = (part.buttons ?? []).map((button) => ({ group: button.group, row: this.methodButton(target, button) }));
    return grouped(part.name, [...fields, ...buttons]);
  }

  private fieldRow(target: Target, field: Field, control: ReturnType<typeof fieldControl>, newest: (now: Inspection) => Field): HTMLElement {
    const { name } = field;
    const reset = iconButton("reset", "", () => void this.edit({ ...target, do: "resetField", name }));
    const discard = iconButton("undo", "Discard: go back to what the files have", () => void this.edit({ ...target, do: "discardField", name }));
    reset.classList.add("reset");
    discard.classList.add("discard");
    const row = labelled(name, this.bound(control, (now) => newest(now).value), control.clear, reset, discard);
    const label = row.firstElementChild as HTMLElement;
    const warning = row.appendChild(element("p", "problem-note"));
    this.bindings.push((now) => {
      const { overridden, tuned, inherited, overPrefab, problem = "" } = newest(now);
      row.classList.toggle("overridden", overridden);
      row.classList.toggle("inherited", inherited === true);
      row.classList.toggle("tuned", tuned);
      discard.hidden = !tuned;
      reset.hidden = tuned || !overridden;
      reset.title = reset.ariaLabel = overPrefab ? "Reset to the prefab's value" : inherited ? "Override the prefab's value with the default" : "Reset to the default";
      setText(warning, problem);
      label.title = [`${name}: ${field.type.kind}`, field.tooltip, describeMark(newest(now))].filter(Boolean).join("\n");
    });
    return row;
  }

  private methodButton(target: Target, { method, label, tooltip }: Button): HTMLElement {
    const playing = this.newest?.playing === true;
    const title = [tooltip, playing ? `Calls ${method}()` : "Scripts run only in Play"].filter(Boolean).join("\n");
    const onclick = (): void => void this.editor.connection.ask({ ...target, do: "pressButton", name: method });
    const button = element("button", { className: "method", title, disabled: !playing, onclick }, element("span", "", label), !playing && element("span", "", "(only in Play)"));
    button.dataset.method = method;
    return button;
  }
}

function describeMark({ tuned, inherited, overPrefab, overridden }: Field): string {
  if (tuned) return "Tuned: Keep stores it";
  if (inherited) return "Comes from a prefab";
  if (overPrefab) return "Overrides the prefab's value";
  return overridden ? "Overrides the default" : "";
}

function placeholder(gone: boolean): HTMLElement {
  return element(
    "div",
    "placeholder",
    icon("box"),
    element("strong", "", gone ? "That entity is gone" : "Nothing is selected"),
    element("p", "dim", "Pick an entity in the list, or click it in the picture. While you play here, hold Alt."),
  );
}
