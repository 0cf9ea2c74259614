-- title: Smishing clicks by kind, past month
-- titles:
--   ko: 스미싱 유형별 클릭 수, 최근 한 달
-- expert: security
-- chart: {kind: bar, y: [clicks]}
-- phrases:
--   - smishing clicks by kind
--   - smishing clicks by category
--   - 스미싱 유형별 클릭 수
--   - 최근 한 달간 스미싱 유형별 클릭 수

SELECT
  category,
  COUNTIF(is_clicked) AS clicks,
  COUNT(*) AS messages,
  ROUND(100 * COUNTIF(is_clicked) / COUNT(*), 1) AS click_pct
FROM family.smishing_messages
WHERE verdict != 'safe'
  AND DATE(received_at) >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 MONTH)
GROUP BY category
ORDER BY clicks DESC, category
