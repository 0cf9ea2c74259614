-- title: Cancellations by plan
-- titles:
--   ko: 요금제별 해지
-- expert: conversion
-- chart: {kind: bar, x: reason, series: plan, y: [past_60_days]}
-- phrases:
--   - cancellations by plan
--   - cancellation reasons by plan
--   - 요금제별 해지 사유

SELECT
  plan,
  cancel_reason AS reason,
  COUNTIF(DATE_DIFF(CURRENT_DATE(), DATE(canceled_at), DAY) <= 60) AS past_60_days,
  COUNTIF(DATE_DIFF(CURRENT_DATE(), DATE(canceled_at), DAY) > 60) AS the_60_days_before
FROM family.subscriptions
WHERE DATE(canceled_at) >= DATE_SUB(CURRENT_DATE(), INTERVAL 120 DAY)
GROUP BY plan, reason
ORDER BY past_60_days DESC, plan, reason
