-- Reads buyers' purchases.
--
-- ARGV   pairs of buyer and purchase key, packed; a key of zeros asks for all of that buyer's
-- Reply  nothing if the gate has not caught up; else for each pair its records, each followed by its
--        place in line as 4 bytes (0 if it has none, or the draw is still to come)
local ready, draw_at, drawn = unpack(redis.call('HMGET', STATE, 'ready', 'draw_at', 'drawn'))
if ready ~= '1' then return {} end
local places_are_known = draw_at == '' or drawn == '1'
local ALL, NO_PLACE = string.rep('\0', 16), string.rep('\0', 4)

local function with_place(record)
  if not (places_are_known and byte(record, 17) == WAITING) then return record .. NO_PLACE end
  local place = redis.call('ZLEXCOUNT', LINE, '[' .. sub(record, 22, 37), '[' .. sub(record, 22))
  return record .. struct.pack('>I4', place)
end

local ids, buyers = load_buyers(ARGV[1], 32)
local replies = {}
for i, buyer in ipairs(ids) do
  local key, records = sub(ARGV[1], i * 32 - 15, i * 32), buyers[buyer]
  if key == ALL then
    local all = {}
    for at = 1, #records, RECORD do
      all[#all + 1] = with_place(sub(records, at, at + RECORD - 1))
    end
    replies[i] = table.concat(all)
  else
    local record = find(records, key)
    replies[i] = record and with_place(record) or ''
  end
end
return replies
