-- title: Purchase funnel, installs of the past 90 days
-- titles:
--   ko: 구매 퍼널, 최근 90일 설치
-- expert: conversion
-- chart: {kind: bar, y: [installs]}
-- phrases:
--   - purchase funnel
--   - conversion funnel
--   - funnel from install to purchase
--   - 구매 퍼널
--   - 결제 전환 퍼널

WITH events AS (
  SELECT user_pseudo_id, event_name
  FROM family.app_events
  WHERE event_date >= DATE_SUB(CURRENT_DATE(), INTERVAL 90 DAY)
),
steps AS (
  SELECT event_name AS step, COUNT(DISTINCT user_pseudo_id) AS installs
  FROM events
  WHERE event_name IN ('first_open', 'sign_up', 'paywall_view', 'trial_start', 'purchase')
    AND user_pseudo_id IN (SELECT user_pseudo_id FROM events WHERE event_name = 'first_open')
  GROUP BY step
)
SELECT step, installs, ROUND(100 * installs / MAX(installs) OVER (), 1) AS reached_pct
FROM steps
ORDER BY CASE step
  WHEN 'first_open' THEN 1 WHEN 'sign_up' THEN 2 WHEN 'paywall_view' THEN 3 WHEN 'trial_start' THEN 4 ELSE 5
END
