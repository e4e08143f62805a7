import type { Editor } from "../editor";
import { byId, element, setText } from "../element";
import { type IconName, icon, iconButton } from "../icons";
import type { Field, Inspection, Json, Part, Request } from "../protocol";
import { type Control, labelled, textControl } from "./control";
import { deleteSelection, mayRemove } from "./entities";
import { checkControl, entityControl } from "./fields";
import { type Choice, openMenu } from "./menu";
import { rotationControl, vectorControl } from "./numbers";
import { controlFor } from "./values";

/** Puts the newest values into what has been built. */
type Binding<T> = (source: T) => void;
/** Names a script or a component in a request. */
type Target = Omit<Request, "do">;

const componentIcons: Record<string, IconName> = { mesh: "box", collider: "empty", body: "sphere", camera: "camera", light: "light", sprite: "sprite" };
/** The parts of an inspection that change without changing which controls it needs. */
const live = new Set(["value", "overridden", "tuned", "text", "active", "enabled", "position", "rotation", "scale", "tags", "parent", "default"]);

/** The selected entity's transform, components and scripts. */
export class Inspector {
  private readonly root = byId("inspector");
  private readonly folded = new Set<string>();
  private bindings: Binding<Inspection>[] = [];
  private layout = "";
  private newest?: Inspection;
  private unanswered = 0;

  constructor(private readonly editor: Editor) {
    this.root.append(placeholder(false));
  }

  show(inspection: Inspection): void {
    this.newest = inspection;
    const layout = JSON.stringify([inspection.key || this.editor.selection, { ...inspection, name: "" }], (key, value) => (live.has(key) ? undefined : value));
    if (layout !== this.layout) {
      this.layout = layout;
      this.bindings = [];
      this.root.replaceChildren(...(inspection.key ? this.build(inspection) : [placeholder(this.editor.selection !== "")]));
    } else if (this.unanswered > 0) return; // these values are older than the edit
    for (const binding of this.bindings) binding(inspection);
  }

  /** Sends an edit, then shows what the engine has, which undoes a refused one. */
  private async edit(request: Request): Promise<void> {
    this.unanswered++;
    await this.editor.connection.adjust(request);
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

    return [
      element("div", "identity", active, name, iconButton("trash", "Delete the entity", () => void deleteSelection(this.editor))),
      element("p", "facts dim", element("code", { title: "Id" }, entity), tags),
      this.section("Transform", [icon("move"), element("h3", "", "Transform")], [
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
    ];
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

  private section(name: string, heading: (Node | false | undefined)[], body: (Node | false | undefined)[]): HTMLElement {
    const ontoggle = (): void => void (section.open ? this.folded.delete(name) : this.folded.add(name));
    const section = element("details", { open: !this.folded.has(name), ontoggle }, element("summary", "", icon("chevron"), ...heading), ...body);
    section.dataset.part = name;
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
    return this.section(part.name, heading, this.fields(target, part, read, commit));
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
    const orphans = (part.orphans ?? []).map(({ name, text, reason }) => {
      const discard = iconButton("trash", "Discard the stored value", async () => {
        if (await mayRemove(this.editor, `the stored value of “${name}”`)) await this.edit({ ...target, do: "resetField", name });
      });
      return element("div", "orphan", labelled(name, { root: element("code", "", text), show() {} }, discard), reason && element("p", "dim", reason));
    });
    return this.section(part.name, heading, [
      part.missing && element("p", "callout warning", icon("warning"), "No script has this name now. Its values are kept until it is back."),
      part.fault !== undefined && element("p", "callout error", icon("error"), `Paused until the next good save: ${part.fault}`),
      ...this.fields(target, part, read, (name, value) => ({ ...target, do: "setField", name, value })),
      state.length > 0 && element("div", "state", element("h4", "", "Private state"), ...state),
      orphans.length > 0 && element("div", "orphans", element("h4", "", "Stored, but not in use"), ...orphans),
    ]);
  }

  private fields(target: Target, part: Part, read: (now: Inspection) => Part, commit: (name: string, value: Json) => Request): HTMLElement[] {
    return (part.fields ?? []).map((field, i) => {
      const { name } = field;
      const newest = (now: Inspection): Field => read(now).fields?.[i] ?? field;
      const control = controlFor({ editor: this.editor, classes: part.classes ?? [] }, field.type, field, (value) => void this.edit(commit(name, value)));
      const reset = iconButton("reset", "Reset to the default", () => void this.edit({ ...target, do: "resetField", name }));
      const row = labelled(name, this.bound(control, (now) => newest(now).value), reset);
      const label = row.firstElementChild as HTMLElement;
      this.bindings.push((now) => {
        const { overridden = false, tuned = false } = newest(now);
        row.classList.toggle("overridden", overridden);
        row.classList.toggle("tuned", tuned);
        reset.hidden = !overridden && !tuned;
        const mark = tuned ? "Tuned: Keep stores it" : overridden ? "Overrides the default" : "";
        label.title = [`${name}: ${field.type.kind}`, field.tooltip, mark].filter(Boolean).join("\n");
      });
      return row;
    });
  }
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
