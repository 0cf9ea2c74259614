-- title: Campaign results
-- titles:
--   ko: 캠페인별 성과
-- expert: marketing
-- chart: {kind: bar, y: [conversion_pct]}
-- phrases:
--   - campaign results
--   - campaigns by conversion rate
--   - which campaign converts best
--   - 캠페인별 전환율

WITH touches AS (
  SELECT campaign_id, COUNT(*) AS reached, COUNT(converted_at) AS conversions
  FROM family.campaign_touches
  GROUP BY campaign_id
)
SELECT
  c.campaign_name AS campaign,
  t.reached,
  t.conversions,
  ROUND(100 * t.conversions / t.reached, 1) AS conversion_pct,
  ROUND(SAFE_DIVIDE(c.spend_usd, t.conversions), 2) AS usd_per_conversion
FROM family.campaigns AS c
JOIN touches AS t USING (campaign_id)
ORDER BY conversion_pct DESC, campaign
