-- title: Monthly churn
-- titles:
--   ko: 월별 해지율
-- expert: conversion
-- chart: {kind: line, y: [churn_pct]}
-- phrases:
--   - monthly churn
--   - monthly churn rate
--   - churn by month
--   - 월별 구독 해지율
--   - 월별 이탈률

-- Each full month: of the subscriptions that were paying when it began, how many were canceled in it.
WITH paid AS (
  SELECT
    COALESCE(DATE_ADD(trial_end_date, INTERVAL 1 DAY), DATE(started_at)) AS paid_from,
    DATE(canceled_at) AS canceled_on
  FROM family.subscriptions
  WHERE status NOT IN ('trial', 'expired')
),
months AS (
  SELECT month
  FROM UNNEST(GENERATE_DATE_ARRAY(
    (SELECT DATE_TRUNC(MIN(paid_from), MONTH) FROM paid),
    DATE_SUB(DATE_TRUNC(CURRENT_DATE(), MONTH), INTERVAL 1 MONTH),
    INTERVAL 1 MONTH
  )) AS month
)
SELECT
  FORMAT_DATE('%Y-%m', m.month) AS month,
  COUNT(*) AS paying_at_start,
  COUNTIF(DATE_TRUNC(p.canceled_on, MONTH) = m.month) AS canceled,
  ROUND(100 * COUNTIF(DATE_TRUNC(p.canceled_on, MONTH) = m.month) / COUNT(*), 1) AS churn_pct
FROM months AS m
CROSS JOIN paid AS p
WHERE p.paid_from < m.month
  AND (p.canceled_on IS NULL OR p.canceled_on >= m.month)
GROUP BY 1
ORDER BY 1
