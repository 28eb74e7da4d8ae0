-- KEYS   one for each challenge
-- Reply  the answer of each, or 0 if it is gone
local answers = {}
for i, key in ipairs(KEYS) do
  answers[i] = tonumber(redis.call('GET', key) or 0)
end
return answers
