-- title: Sign-ups by acquisition channel, past month
-- titles:
--   ko: 유입 채널별 가입자 수, 최근 한 달
-- expert: marketing
-- chart: {kind: pie, y: [signups]}
-- phrases:
--   - sign-ups by acquisition channel
--   - signups by acquisition channel
--   - where do new users come from
--   - 유입 채널별 가입자 수

SELECT
  acquisition_channel,
  COUNT(*) AS signups,
  ROUND(100 * COUNT(*) / SUM(COUNT(*)) OVER (), 1) AS share_pct
FROM family.users
WHERE signup_date >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 MONTH)
GROUP BY acquisition_channel
ORDER BY signups DESC, acquisition_channel
