-- The start of every gate script: a sale's keys, and the record that stands for a purchase. Any
-- change to either needs a new LAYOUT in record.rs.
--
-- STATE    hash: epoch, version, ready, the sale's terms, and for each variant free:, unpaid:,
--          waiters: (all from the ledger) and reserved: (units of pending purchases)
-- BUYERS   hash: buyer -> their records, end to end
-- PENDING  hash: purchase key -> entry, until the ledger has decided it
-- LINE     sorted set, all scores 0: variant .. ticket for each waiting purchase
local STATE, BUYERS, PENDING, LINE = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

-- Sizes in bytes. An entry is a buyer's id and then a record.
local ID, RECORD = 16, 55
local ENTRY = ID + RECORD

-- Where each field of a record starts, after the purchase's key. Numbers are big-endian.
-- The flags `holds` and `lapsed` take a byte each, between the status and the quantity.
local STATUS_AT, QUANTITY_AT, VARIANT_AT, DETAIL_AT = 17, 20, 22, 38
-- The detail of an undecided purchase is its price, its channel, and these two. The time is when
-- its pass expires, until the gate replaces that with when it was admitted.
local JOIN_LINE_AT, TIME_AT = 47, 48

-- An attempt asks to be admitted, or only to be checked.
local ADMIT = string.byte('A')
-- A pending purchase has units reserved, is entering a draw, or is joining the line.
local RESERVING, ENTERING, JOINING = string.byte('REJ', 1, 3)
-- A decided purchase is waiting (the detail is its ticket), won (its order) or lost (its reason).
local WAITING, LOST = string.byte('WL', 1, 2)
-- Two reasons of a loss: the line ended, or the buyer is shut out of the sale.
local ENDED, EXCLUDED = 3, 5

local sub, byte = string.sub, string.byte

-- For a script on several sales, which has four KEYS and one of the first ARGV for each. `answer` is
-- called with that argument while the names above are that sale's, and adds to the replies.
local function each_sale(answer)
  local replies = {}
  for sale = 1, #KEYS / 4 do
    STATE, BUYERS, PENDING, LINE = unpack(KEYS, 4 * sale - 3, 4 * sale)
    answer(ARGV[sale], replies)
  end
  return replies
end

local function quantity_of(record)
  local high, low = byte(record, QUANTITY_AT, QUANTITY_AT + 1)
  return high * 256 + low
end

local function variant_of(record)
  return sub(record, VARIANT_AT, DETAIL_AT - 1)
end

local function time_of(record)
  return (struct.unpack('>I8', record, TIME_AT))
end

-- A waiting purchase's member of LINE.
local function place_of(record)
  return sub(record, VARIANT_AT)
end

-- A record as its buyer is to read it. Once the line has ended, whoever still waits here has lost.
local function as_it_stands(record, line_ended)
  if not (line_ended and byte(record, STATUS_AT) == WAITING) then return record end
  return sub(record, 1, ID) .. string.char(LOST, 0) .. sub(record, STATUS_AT + 2, DETAIL_AT - 1)
    .. string.char(ENDED) .. string.rep('\0', RECORD - DETAIL_AT)
end

-- The record with this key among a buyer's, and where it starts.
local function find(records, key)
  local at = records ~= '' and string.find(records, key, 1, true)
  while at and (at - 1) % RECORD ~= 0 do
    at = string.find(records, key, at + 1, true)
  end
  if at then return sub(records, at, at + RECORD - 1), at end
end

local function now_ms()
  local time = redis.call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end

-- Runs a command on a long list of arguments, a few thousand at a time.
local function call_with(command, key, list)
  for first = 1, #list, 4000 do
    redis.call(command, key, unpack(list, first, math.min(first + 3999, #list)))
  end
end

-- The buyers whose ids start each item of `packed`, and each one's records.
local function load_buyers(packed, item_size)
  local ids, distinct, buyers = {}, {}, {}
  for at = 1, #packed, item_size do
    local id = sub(packed, at, at + ID - 1)
    ids[#ids + 1] = id
    if not buyers[id] then distinct[#distinct + 1], buyers[id] = id, '' end
  end
  if #distinct > 0 then
    for i, records in ipairs(redis.call('HMGET', BUYERS, unpack(distinct))) do
      if records then buyers[distinct[i]] = records end
    end
  end
  return ids, buyers
end

-- Counts a pending record in (+1) or out (-1) of `tallies`, which save_tallies adds to STATE.
local function tally(tallies, record, sign)
  local status = byte(record, STATUS_AT)
  if status == RESERVING then
    local field = 'reserved:' .. variant_of(record)
    tallies[field] = (tallies[field] or 0) + sign * quantity_of(record)
  elseif status == ENTERING then
    tallies.entering = (tallies.entering or 0) + sign
  end
end

local function save_tallies(tallies)
  for field, change in pairs(tallies) do
    redis.call('HINCRBY', STATE, field, change)
  end
end
