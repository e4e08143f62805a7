// The same work as work.ts, for a bare goja runtime.
class Empty { onUpdate(dt) {} }
class Translate { onUpdate(dt) { this.transform.translate(dt, 0, 0); } }
class Nudge { onUpdate(dt) { this.transform.position.x += dt; } }
class Reflected {
  onUpdate(dt) {
    const position = this.entity.GetPosition();
    position.X += dt;
    this.entity.SetPosition(position);
  }
}

function updateAll(instances, dt) {
  for (let i = 0; i < instances.length; i++) instances[i].onUpdate(dt);
}
