-- The same work as against.ts. Each outcome() sums up an instance's state, so that the two can be compared.
local abs, atan2, cos, floor, max, sin, sqrt, huge = math.abs, math.atan2, math.cos, math.floor, math.max, math.sin, math.sqrt, math.huge
local yield = coroutine.yield

Move = {}

function Move:init()
  self.vx, self.vy, self.vz = 1.5, -0.25, 3
end

function Move:onUpdate(dt)
  self.transform:translate(self.vx * dt, self.vy * dt, self.vz * dt)
end

-- The host adds the transform's x.
function Move:outcome() return 0 end

local SIGHT, REACH = 4, 0.5

Guard = {}

function Guard:init()
  self.state, self.timer, self.cooldown = "rest", 0.05, 0
  self.x, self.y, self.heading, self.speed = 0, 0, 0, 3
  self.preyX, self.preyY, self.hits = 5, 1, 0
end

function Guard:onUpdate(dt)
  self.timer = self.timer - dt
  self.cooldown = max(0, self.cooldown - dt)
  local state = self.state
  if state == "rest" then
    if self.timer <= 0 then self:enter("patrol", 1.5) end
  elseif state == "patrol" then
    self.heading = self.heading + 0.5 * dt
    self:advance(self.speed * dt)
    if self:distanceToPrey() < SIGHT then self:enter("chase", 2)
    elseif self.timer <= 0 then self:enter("rest", 0.3) end
  elseif state == "chase" then
    self.heading = atan2(self.preyY - self.y, self.preyX - self.x)
    self:advance(2 * self.speed * dt)
    if self:distanceToPrey() < REACH then self:enter("attack", 0.5)
    elseif self.timer <= 0 then self:enter("rest", 0.3) end
  elseif state == "attack" then
    if self.cooldown == 0 then self:strike() end
    if self.timer <= 0 then self:scarePrey() end
  end
end

function Guard:enter(state, seconds)
  self.state = state
  self.timer = seconds
end

function Guard:advance(distance)
  self.x = self.x + cos(self.heading) * distance
  self.y = self.y + sin(self.heading) * distance
end

function Guard:distanceToPrey()
  local dx, dy = self.preyX - self.x, self.preyY - self.y
  return sqrt(dx * dx + dy * dy)
end

function Guard:strike()
  self.hits = self.hits + 1
  self.cooldown = 0.2
end

function Guard:scarePrey()
  self.preyX = self.x + 6 * cos(self.heading)
  self.preyY = self.y + 6 * sin(self.heading)
  self:enter("rest", 0.3)
end

function Guard:outcome() return abs(self.x) + abs(self.y) + self.hits end

local targets = {}
for id = 1, 50 do
  targets[id] = { id = id, x = (id * 37) % 101 + 0.5, y = (id * 59) % 103 + 0.25, alive = id % 10 ~= 0 }
end

Nearest = {}

function Nearest:init()
  self.x, self.y, self.seen = 0, 40.5, 0
end

function Nearest:onUpdate(dt)
  self.x = (self.x + 90 * dt) % 100
  local nearest, least = nil, huge
  for i = 1, #targets do
    local target = targets[i]
    if target.alive then
      local dx, dy = target.x - self.x, target.y - self.y
      local distance = dx * dx + dy * dy
      if distance < least then
        least = distance
        nearest = target
      end
    end
  end
  if nearest then self.seen = self.seen + nearest.id end
end

function Nearest:outcome() return self.seen end

Loop = {}

function Loop:init()
  self.launch, self.total = 5, 0
end

function Loop:onUpdate(dt)
  local height, speed, bounces = 1, self.launch, 0
  for _ = 1, 100 do
    speed = speed - (9.8 + 0.1 * speed) * dt
    height = height + speed * dt
    if height < 0 then
      height = -height
      speed = speed * -0.8
      bounces = bounces + 1
    end
  end
  self.launch = (self.launch + 0.37) % 6
  self.total = self.total + (height + bounces)
end

function Loop:outcome() return self.total end

local SIDE = 24
local DIRECTIONS = { { x = 1, y = 0 }, { x = 0, y = 1 }, { x = -1, y = 0 }, { x = 0, y = -1 } }

-- Cells count from 1, which keeps them in the array part of a table.
local walls = {}
for y = 0, SIDE - 1 do
  for x = 0, SIDE - 1 do walls[#walls + 1] = x % 4 == 2 and (x * 3 + y) % 11 ~= 0 end
end

local Heap = {}
Heap.__index = Heap

function Heap.new() return setmetatable({ items = {}, count = 0 }, Heap) end

function Heap:push(visit)
  local items = self.items
  local i = self.count + 1
  self.count = i
  while i > 1 do
    local parent = floor(i / 2)
    if items[parent].estimate <= visit.estimate then break end
    items[i] = items[parent]
    i = parent
  end
  items[i] = visit
end

function Heap:pop()
  local items, count = self.items, self.count - 1
  local top, last = items[1], items[count + 1]
  items[count + 1] = nil
  self.count = count
  if count == 0 then return top end
  local i = 1
  while 2 * i <= count do
    local child = 2 * i
    if child < count and items[child + 1].estimate < items[child].estimate then child = child + 1 end
    if last.estimate <= items[child].estimate then break end
    items[i] = items[child]
    i = child
  end
  items[i] = last
  return top
end

local function findPath(goalX, goalY)
  local costs, cameFrom = {}, {}
  for cell = 1, SIDE * SIDE do costs[cell], cameFrom[cell] = huge, 0 end
  local open = Heap.new()
  costs[1] = 0
  open:push({ x = 0, y = 0, cost = 0, estimate = goalX + goalY })
  while open.count > 0 do
    local current = open:pop()
    local cell = current.y * SIDE + current.x + 1
    if current.x == goalX and current.y == goalY then
      local path, at = {}, cell
      while at ~= 0 do
        path[#path + 1] = at
        at = cameFrom[at]
      end
      return path
    end
    if current.cost <= costs[cell] then
      for i = 1, #DIRECTIONS do
        local direction = DIRECTIONS[i]
        local x, y = current.x + direction.x, current.y + direction.y
        if x >= 0 and y >= 0 and x < SIDE and y < SIDE then
          local next, cost = y * SIDE + x + 1, current.cost + 1
          if not walls[next] and cost < costs[next] then
            costs[next] = cost
            cameFrom[next] = cell
            open:push({ x = x, y = y, cost = cost, estimate = cost + abs(goalX - x) + abs(goalY - y) })
          end
        end
      end
    end
  end
  return {}
end

Pathfinder = {}

function Pathfinder:init()
  self.goalY, self.total = 0, 0
end

function Pathfinder:onUpdate()
  self.goalY = (self.goalY + 7) % SIDE
  local path = findPath(SIDE - 1, self.goalY)
  for i = 1, #path do self.total = self.total + path[i] - 1 end
end

function Pathfinder:outcome() return self.total end

Waiter = {}

function Waiter:init()
  self.turns = 0
end

function Waiter:run()
  while true do
    self.turns = self.turns + 1
    yield()
  end
end

function Waiter:outcome() return self.turns end

function make(class, transform)
  class.__index = class
  local instance = setmetatable({ transform = transform }, class)
  instance:init()
  return instance
end

function outcome(instance) return instance:outcome() end
