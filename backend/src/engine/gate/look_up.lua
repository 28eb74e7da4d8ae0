-- Reads buyers' purchases.
--
-- ARGV   for each sale, pairs of buyer and purchase key, packed; a key of zeros asks for all of
--        that buyer's
-- Reply  for each pair, nil if the gate has not caught up; else its records, each followed by its
--        place in line as 4 bytes (0 if it has none, or the draw is still to come)
local ALL, NO_PLACE = string.rep('\0', ID), string.rep('\0', 4)

local function with_place(stored, line)
  local record = as_it_stands(stored, line.ended)
  if not (line.places_are_known and byte(record, STATUS_AT) == WAITING) then return record .. NO_PLACE end
  local place = redis.call('ZLEXCOUNT', LINE, '[' .. variant_of(record), '[' .. place_of(record))
  return record .. struct.pack('>I4', place)
end

local function look_up(records, key, line)
  if key ~= ALL then
    local record = find(records, key)
    return record and with_place(record, line) or ''
  end
  local all = {}
  for at = 1, #records, RECORD do
    all[#all + 1] = with_place(sub(records, at, at + RECORD - 1), line)
  end
  return table.concat(all)
end

return each_sale(function(asked, replies)
  local ready, draw_at, drawn, ended = unpack(redis.call('HMGET', STATE, 'ready', 'draw_at', 'drawn', 'line_ended'))
  local line = { places_are_known = draw_at == '' or drawn == '1', ended = ended == '1' }
  local ids, buyers = load_buyers(asked, 2 * ID)
  for i, buyer in ipairs(ids) do
    local key = sub(asked, (2 * i - 1) * ID + 1, 2 * i * ID)
    replies[#replies + 1] = ready == '1' and look_up(buyers[buyer], key, line)
  end
end)
