-- The start of every gate script: a sale's keys, and the record that stands for a purchase.
--
-- STATE    hash: epoch, version, ready, the sale's terms, and for each variant free:, unpaid:,
--          waiters: (all from the ledger) and reserved: (units of pending purchases)
-- BUYERS   hash: buyer -> their records, end to end
-- PENDING  hash: purchase key -> buyer .. record, until the ledger has decided it
-- LINE     sorted set, all scores 0: variant .. ticket for each waiting purchase
local STATE, BUYERS, PENDING, LINE = KEYS[1], KEYS[2], KEYS[3], KEYS[4]

-- A record, as record.rs writes it. Ids are 16 raw bytes.
--   1-16 key   17 status   18 holds   19 lapsed   20-21 quantity   22-37 variant   38-55 detail
-- Pending, the status is R (units reserved), E (entering a draw) or J (joining the line), and the
-- detail is 38-45 price, 46 channel, 47 join_line, 48-55 time. Decided, it is W (waiting; the detail
-- is its ticket), O (won; its order) or L (lost; its reason). An entry is a buyer and then a record.
local RECORD, ENTRY = 55, 71
local RESERVING, ENTERING, JOINING, WAITING, LOST = string.byte('REJWL', 1, 5)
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
  local high, low = byte(record, 20, 21)
  return high * 256 + low
end

-- The record with this key among a buyer's, and where it starts.
local function find(records, key)
  for at = 1, #records, RECORD do
    if sub(records, at, at + 15) == key then
      return sub(records, at, at + RECORD - 1), at
    end
  end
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

-- The records of the buyers that start each item of `packed`, by buyer.
local function load_buyers(packed, item_size)
  local ids, buyers = {}, {}
  for at = 1, #packed, item_size do
    ids[#ids + 1] = sub(packed, at, at + 15)
  end
  if #ids > 0 then
    for i, records in ipairs(redis.call('HMGET', BUYERS, unpack(ids))) do
      buyers[ids[i]] = records or ''
    end
  end
  return ids, buyers
end

-- Counts a pending record in (+1) or out (-1) of `tallies`, which save_tallies adds to STATE.
local function tally(tallies, record, sign)
  local status = byte(record, 17)
  if status == RESERVING then
    local field = 'reserved:' .. sub(record, 22, 37)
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

