-- Applies one change set of the ledger, whole or not at all. Every value in it is absolute.
--
-- ARGV   the epoch and version that the caller saw here; the set's epoch, head, from and to; when
--        the keys expire; its entries; then the fields and values of STATE as of its head
-- Reply  1 if applied, 0 if the gate has moved on and the caller should read again
local seen_epoch, seen_version = ARGV[1], tonumber(ARGV[2])
local epoch, head, from, to = ARGV[3], tonumber(ARGV[4]), tonumber(ARGV[5]), tonumber(ARGV[6])
local expires_at, entries = ARGV[7], ARGV[8]
local state = redis.call('HMGET', STATE, 'epoch', 'version', 'head')
local gate_epoch, version, gate_head = state[1] or '', tonumber(state[2] or 0), tonumber(state[3] or 0)
local tallies = {}

if epoch ~= seen_epoch or seen_version > head then
  -- The gate is empty, or a copy of another history. Only what is pending is worth keeping.
  if gate_epoch ~= seen_epoch or version ~= seen_version then return 0 end
  redis.call('UNLINK', STATE, BUYERS, LINE)
  -- Redis searches a small hash of short values from end to end. One long value makes it a real one.
  redis.call('HSET', BUYERS, '', string.rep(' ', 100))
  local pending, writes = {}, {}
  for _, entry in ipairs(redis.call('HVALS', PENDING)) do
    local buyer, record = sub(entry, 1, ID), sub(entry, ID + 1)
    pending[buyer] = pending[buyer] or {}
    table.insert(pending[buyer], record)
    tally(tallies, record, 1)
  end
  for buyer, records in pairs(pending) do
    local n = #writes
    writes[n + 1], writes[n + 2] = buyer, table.concat(records)
  end
  call_with('HSET', BUYERS, writes)
  gate_head = 0
elseif gate_epoch ~= epoch or version < from or version > to then
  return 0
end

-- A buyer's records with `changes` made, each at its position or else at the end. The string is
-- built once, since building it for each change would take time by the square of their number.
local function with_changes(records, changes)
  table.sort(changes, function(a, b) return a.at < b.at end)
  local parts, rest = {}, 1
  for _, change in ipairs(changes) do
    parts[#parts + 1] = sub(records, rest, change.at - 1)
    parts[#parts + 1] = change.record
    rest = change.at + RECORD
  end
  parts[#parts + 1] = sub(records, rest)
  return table.concat(parts)
end

local ids, buyers = load_buyers(entries, ENTRY)
local buyer_writes, changes, decided, joined, left = {}, {}, {}, {}, {}
for i, buyer in ipairs(ids) do
  local record = sub(entries, i * ENTRY - RECORD + 1, i * ENTRY)
  local key, records = sub(record, 1, ID), buyers[buyer]
  local old, at = find(records, key)
  local was = old and byte(old, STATUS_AT)
  if was == WAITING then
    left[#left + 1] = place_of(old)
  elseif was == RESERVING or was == ENTERING or was == JOINING then
    decided[#decided + 1] = key
    tally(tallies, old, -1)
  end
  if byte(record, STATUS_AT) == WAITING then
    local n = #joined
    joined[n + 1], joined[n + 2] = '0', place_of(record)
  end
  if records == '' or records == old then
    -- This is the buyer's only record, as it is for most of a crowd.
    local n = #buyer_writes
    buyer_writes[n + 1], buyer_writes[n + 2] = buyer, record
    buyers[buyer] = record
  else
    changes[buyer] = changes[buyer] or {}
    table.insert(changes[buyer], { at = at or #records + i * RECORD, record = record })
  end
end
for buyer, own in pairs(changes) do
  local n = #buyer_writes
  buyer_writes[n + 1], buyer_writes[n + 2] = buyer, with_changes(buyers[buyer], own)
end
call_with('HSET', BUYERS, buyer_writes)
call_with('HDEL', PENDING, decided)
call_with('ZREM', LINE, left)
call_with('ZADD', LINE, joined)
save_tallies(tallies)

redis.call('HSET', STATE, 'epoch', epoch, 'version', ARGV[6])
if head >= gate_head then
  redis.call('HSET', STATE, 'head', ARGV[4], 'expires_at', expires_at, unpack(ARGV, 9))
  if to == head then redis.call('HSET', STATE, 'ready', '1') end
  for _, key in ipairs(KEYS) do redis.call('PEXPIREAT', key, expires_at) end
end
return 1
