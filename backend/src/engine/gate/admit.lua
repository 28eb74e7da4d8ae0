-- Judges a batch of attempts in order, and records those it admits as pending. It writes nothing
-- for a refusal, and answers a purchase that it knows with that purchase, so it is safe to run twice.
--
-- ARGV   for each sale, the entries of its attempts; then the most lapses, lost purchases per buyer,
--        and pending purchases allowed
-- Reply  for each attempt its record, 'ok:' and the time for a check that would pass, or the name of
--        a refusal
local max_lapses, max_lost, max_pending = tonumber(ARGV[#ARGV - 2]), tonumber(ARGV[#ARGV - 1]), tonumber(ARGV[#ARGV])
local now = now_ms()
local admitted_at, would_pass = struct.pack('>I8', now), string.format('ok:%d', now)

local function read_sale()
  local ready, published, paused, opens_at, ends_at, limit, waiting_list, draw_at, drawn, fair_start, line_ended,
    expires_at = unpack(redis.call('HMGET', STATE, 'ready', 'published', 'paused', 'opens_at', 'ends_at',
      'per_buyer_limit', 'waiting_list', 'draw_at', 'drawn', 'fair_start', 'line_ended', 'expires_at'))
  local closed
  if published ~= '1' then closed = 'not_found'
  elseif now >= tonumber(ends_at) then closed = 'ended'
  elseif paused == '1' then closed = 'paused'
  elseif now < tonumber(opens_at) then closed = 'not_started' end
  return {
    ready = ready == '1', closed = closed, limit = tonumber(limit), waiting_list = waiting_list == '1',
    draw_at = tonumber(draw_at or ''), drawn = drawn == '1', fair_start = fair_start == '1',
    line_ended = line_ended == '1', expires_at = expires_at,
    pending = redis.call('HLEN', PENDING), unreserved = {}, tallies = {},
  }
end

-- Why what the buyer already has rules out this quantity, if it does.
local function limit_refusal(sale, records, quantity)
  local units, lapses, lost = 0, 0, 0
  for start = 0, #records - 1, RECORD do
    local status, holds, lapsed, high, low = byte(records, start + STATUS_AT, start + QUANTITY_AT + 1)
    units, lapses = units + holds * (high * 256 + low), lapses + lapsed
    if status == LOST then
      if byte(records, start + DETAIL_AT) == EXCLUDED then return 'excluded' end
      lost = lost + 1
    end
  end
  if lapses >= max_lapses then return 'too_many_lapses' end
  if sale.draw_at and not sale.drawn and units > 0 then return 'already_entered' end
  if units + quantity > sale.limit then return 'over_limit:' .. math.max(sale.limit - units, 0) end
  if lost >= max_lost then return 'too_many_tries' end
end

local function available(sale, variant)
  if not sale.unreserved[variant] then
    local counts = redis.call('HMGET', STATE, 'free:' .. variant, 'reserved:' .. variant)
    sale.unreserved[variant] = (counts[1] or 0) - (counts[2] or 0)
  end
  return sale.unreserved[variant] - (sale.tallies['reserved:' .. variant] or 0)
end

-- The status to admit an attempt with, or nil and why not.
local function judge(sale, attempt, admitting, records)
  if not sale.ready then return nil, 'not_ready' end
  if admitting and now >= time_of(attempt) then return nil, 'pass_expired' end
  if sale.closed then return nil, sale.closed end
  local quantity = quantity_of(attempt)
  local over_limit = limit_refusal(sale, records, quantity)
  if over_limit then return nil, over_limit end
  if sale.pending >= max_pending then return nil, 'unavailable' end
  -- Everyone in a draw goes through its line. A fair start, once drawn, sells what its line has left.
  if sale.draw_at and not (sale.fair_start and sale.drawn) then
    return now < sale.draw_at and ENTERING or JOINING
  end
  local left = available(sale, variant_of(attempt))
  if quantity <= left then return RESERVING end
  if sale.waiting_list and byte(attempt, JOIN_LINE_AT) == 1 then return JOINING end
  return nil, left > 0 and 'insufficient_stock' or 'sold_out'
end

return each_sale(function(entries, replies)
  local sale, ids, buyers = read_sale(), load_buyers(entries, ENTRY)
  local first_pending = sale.pending == 0
  local buyer_writes, pending_writes = {}, {}
  for i, buyer in ipairs(ids) do
    local attempt = sub(entries, i * ENTRY - RECORD + 1, i * ENTRY)
    local key, records = sub(attempt, 1, ID), buyers[buyer]
    local reply = find(records, key)
    if reply then
      reply = as_it_stands(reply, sale.line_ended)
    else
      local admitting = byte(attempt, STATUS_AT) == ADMIT
      local status, refusal = judge(sale, attempt, admitting, records)
      reply = refusal or would_pass
      if status and admitting then
        reply = key .. string.char(status) .. sub(attempt, STATUS_AT + 1, TIME_AT - 1) .. admitted_at
        buyers[buyer] = records .. reply
        local n = #buyer_writes
        buyer_writes[n + 1], buyer_writes[n + 2] = buyer, buyers[buyer]
        pending_writes[n + 1], pending_writes[n + 2] = key, buyer .. reply
        tally(sale.tallies, reply, 1)
        sale.pending = sale.pending + 1
      end
    end
    replies[#replies + 1] = reply
  end

  if #pending_writes > 0 then
    call_with('HSET', BUYERS, buyer_writes)
    call_with('HSET', PENDING, pending_writes)
    save_tallies(sale.tallies)
    if first_pending then redis.call('PEXPIREAT', PENDING, sale.expires_at) end
  end
end)
