-- Judges a batch of attempts in order, and records those it admits as pending. It writes nothing
-- for a refusal, and answers a purchase that it knows with that purchase, so it is safe to run twice.
--
-- ARGV   entries whose status is A (admit) or C (only check) and whose time is the pass's expiry;
--        then the most lapses, lost purchases per buyer, and pending purchases allowed
-- Reply  for each entry its record, '' for a check that would pass, or the name of a refusal
local entries = ARGV[1]
local max_lapses, max_lost, max_pending = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local ready, published, paused, starts_at, ends_at, limit, waiting_list, draw_at, drawn, expires_at = unpack(
  redis.call('HMGET', STATE, 'ready', 'published', 'paused', 'starts_at', 'ends_at', 'per_buyer_limit',
    'waiting_list', 'draw_at', 'drawn', 'expires_at'))
limit, draw_at = tonumber(limit), tonumber(draw_at or '')
local now = now_ms()
local pending = redis.call('HLEN', PENDING)
local room = max_pending - pending

local closed
if published ~= '1' then closed = 'not_found'
elseif now >= tonumber(ends_at) then closed = 'ended'
elseif paused == '1' then closed = 'paused'
elseif now < tonumber(starts_at) then closed = 'not_started' end

local function over_limit(records, quantity)
  local units, lapses, lost = 0, 0, 0
  for at = 1, #records, RECORD do
    local status, holds, lapsed, high, low = byte(records, at + 16, at + 20)
    units, lapses = units + holds * (high * 256 + low), lapses + lapsed
    if status == LOST then lost = lost + 1 end
  end
  local second_entry = draw_at and drawn ~= '1' and units > 0
  return units + quantity > limit or lapses >= max_lapses or lost >= max_lost or second_entry
end

local tallies, unreserved = {}, {}
local function available(variant)
  if not unreserved[variant] then
    local counts = redis.call('HMGET', STATE, 'free:' .. variant, 'reserved:' .. variant)
    unreserved[variant] = (counts[1] or 0) - (counts[2] or 0)
  end
  return unreserved[variant] - (tallies['reserved:' .. variant] or 0)
end

-- The status to admit an attempt with, or nil and why not.
local function judge(attempt, records)
  if ready ~= '1' then return nil, 'not_ready' end
  if now >= struct.unpack('>I8', attempt, 48) then return nil, 'pass_expired' end
  if closed then return nil, closed end
  local quantity = quantity_of(attempt)
  if over_limit(records, quantity) then return nil, 'buyer_limit_reached' end
  if room <= 0 then return nil, 'unavailable' end
  if draw_at then return now < draw_at and 'E' or 'J' end
  local left = available(sub(attempt, 22, 37))
  if quantity <= left then return 'R' end
  if waiting_list == '1' and byte(attempt, 47) == 1 then return 'J' end
  return nil, left > 0 and 'insufficient_stock' or 'sold_out'
end

local ids, buyers = load_buyers(entries, ENTRY)
local replies, buyer_writes, pending_writes = {}, {}, {}
local admitted_at = struct.pack('>I8', now)
for i, buyer in ipairs(ids) do
  local attempt = sub(entries, i * ENTRY - RECORD + 1, i * ENTRY)
  local key, records = sub(attempt, 1, 16), buyers[buyer]
  local reply = find(records, key)
  if not reply then
    local status, refusal = judge(attempt, records)
    reply = refusal or ''
    if status and sub(attempt, 17, 17) == 'A' then
      reply = key .. status .. sub(attempt, 18, 47) .. admitted_at
      buyers[buyer] = records .. reply
      local n = #buyer_writes
      buyer_writes[n + 1], buyer_writes[n + 2] = buyer, buyers[buyer]
      pending_writes[n + 1], pending_writes[n + 2] = key, buyer .. reply
      tally(tallies, reply, 1)
      room = room - 1
    end
  end
  replies[i] = reply
end

if #pending_writes > 0 then
  call_with('HSET', BUYERS, buyer_writes)
  call_with('HSET', PENDING, pending_writes)
  save_tallies(tallies)
  if pending == 0 then redis.call('PEXPIREAT', PENDING, expires_at) end
end
return replies
