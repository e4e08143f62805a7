-- The same work as work.ts. The host replaces `vec` for the run with userdata vectors.
local Vec = {}
Vec.__index = Vec
function vec(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vec) end
function Vec:add(o) return vec(self.x + o.x, self.y + o.y, self.z + o.z) end
function Vec:sub(o) return vec(self.x - o.x, self.y - o.y, self.z - o.z) end
function Vec:scale(s) return vec(self.x * s, self.y * s, self.z * s) end
function Vec:normalize() return self:scale(1 / math.sqrt(self.x * self.x + self.y * self.y + self.z * self.z)) end
function Vec:getX() return self.x end

Empty = {}
function Empty:onUpdate(dt) end

Translate = {}
function Translate:onUpdate(dt) self.transform:translate(dt, 0, 0) end

Steer = {}
function Steer:onUpdate(dt)
  local wanted = self.target:sub(self.at):normalize():scale(5)
  self.velocity = self.velocity:add(wanted:sub(self.velocity):scale(dt))
  self.at = self.at:add(self.velocity:scale(dt))
end

function make(class, transform)
  class.__index = class
  return setmetatable({ transform = transform, at = vec(0, 0, 0), velocity = vec(0, 1, 0), target = vec(100, 0, 50) }, class)
end

function outcome(instance) return instance.at:getX() end
