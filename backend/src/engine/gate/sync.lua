-- Applies one page of the ledger, whole or not at all. Every value in it is absolute.
--
-- ARGV   the epoch and version that the caller saw here; the page's epoch, head, from and to; when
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
  for _, entry in ipairs(redis.call('HVALS', PENDING)) do
    local buyer, record = sub(entry, 1, 16), sub(entry, 17)
    redis.call('HSET', BUYERS, buyer, (redis.call('HGET', BUYERS, buyer) or '') .. record)
    tally(tallies, record, 1)
  end
  gate_head = 0
elseif gate_epoch ~= epoch or version < from or version > to then
  return 0
end

local ids, buyers = load_buyers(entries, ENTRY)
local buyer_writes, decided, joined, left = {}, {}, {}, {}
for i, buyer in ipairs(ids) do
  local record = sub(entries, i * ENTRY - RECORD + 1, i * ENTRY)
  local records = buyers[buyer]
  if records == '' then
    records = record
  else
    local key = sub(record, 1, 16)
    local old, at = find(records, key)
    if old then
      local was = byte(old, 17)
      if was == WAITING then
        left[#left + 1] = sub(old, 22)
      elseif was == RESERVING or was == ENTERING or was == JOINING then
        decided[#decided + 1] = key
        tally(tallies, old, -1)
      end
      records = sub(records, 1, at - 1) .. record .. sub(records, at + RECORD)
    else
      records = records .. record
    end
  end
  if byte(record, 17) == WAITING then
    local n = #joined
    joined[n + 1], joined[n + 2] = '0', sub(record, 22)
  end
  buyers[buyer] = records
  buyer_writes[2 * i - 1], buyer_writes[2 * i] = buyer, records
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
