-- title: Invite acceptance by channel, past 90 days
-- titles:
--   ko: 채널별 가족 초대 수락률, 최근 90일
-- expert: marketing
-- chart: {kind: bar, y: [accepted_pct]}
-- phrases:
--   - invite acceptance by channel
--   - family invite acceptance rate by channel
--   - 채널별 가족 초대 수락률

SELECT
  channel,
  COUNT(*) AS invites,
  COUNTIF(status = 'accepted') AS accepted,
  ROUND(100 * COUNTIF(status = 'accepted') / COUNT(*), 1) AS accepted_pct
FROM family.family_invites
WHERE status != 'pending'
  AND DATE(sent_at) >= DATE_SUB(CURRENT_DATE(), INTERVAL 90 DAY)
GROUP BY channel
ORDER BY accepted_pct DESC, channel
