-- title: Top smishing senders, past month
-- titles:
--   ko: 스미싱 발신자 순위, 최근 한 달
-- expert: security
-- chart: {kind: bar, y: [messages]}
-- phrases:
--   - top 5 smishing senders last month
--   - top {count} smishing senders last month
--   - top {count} smishing senders in the past month
--   - top {count} smishing senders
--   - top smishing senders
--   - 최근 한 달간 스미싱 TOP5
--   - 최근 한 달간 스미싱 TOP{count}
--   - 최근 한 달간 스미싱 발신자 TOP{count}
-- parameters:
--   count: {type: INT64, default: 5, min: 1, max: 100}

SELECT
  sender_hash AS sender,
  COUNT(*) AS messages,
  COUNT(DISTINCT user_id) AS recipients,
  COUNTIF(is_clicked) AS clicks
FROM family.smishing_messages
WHERE verdict != 'safe'
  AND DATE(received_at) >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 MONTH)
GROUP BY sender
ORDER BY messages DESC, sender
LIMIT @count
