-- title: Retention by cohort
-- titles:
--   ko: 코호트별 리텐션
-- expert: conversion
-- chart: {kind: line, y: [month_1_pct, month_2_pct, month_3_pct]}
-- phrases:
--   - retention by cohort
--   - cohort retention
--   - 코호트별 잔존율

-- Month 1 is days 30 to 59 after sign-up. A person counts only once that period is over for them.
WITH people AS (
  SELECT
    FORMAT_DATE('%Y-%m', u.signup_date) AS cohort,
    DATE_DIFF(CURRENT_DATE(), u.signup_date, DAY) AS age,
    COUNTIF(DATE_DIFF(e.event_date, u.signup_date, DAY) BETWEEN 30 AND 59) > 0 AS month_1,
    COUNTIF(DATE_DIFF(e.event_date, u.signup_date, DAY) BETWEEN 60 AND 89) > 0 AS month_2,
    COUNTIF(DATE_DIFF(e.event_date, u.signup_date, DAY) BETWEEN 90 AND 119) > 0 AS month_3
  FROM family.users AS u
  LEFT JOIN family.app_events AS e ON e.user_id = u.user_id AND e.event_name = 'session_start'
  GROUP BY u.user_id, u.signup_date
)
SELECT
  cohort,
  COUNT(*) AS people,
  ROUND(100 * COUNTIF(month_1) / COUNT(*), 1) AS month_1_pct,
  ROUND(100 * SAFE_DIVIDE(COUNTIF(month_2 AND age >= 90), COUNTIF(age >= 90)), 1) AS month_2_pct,
  ROUND(100 * SAFE_DIVIDE(COUNTIF(month_3 AND age >= 120), COUNTIF(age >= 120)), 1) AS month_3_pct
FROM people
WHERE age >= 60
GROUP BY cohort
ORDER BY cohort
