-- Since version 3.14.0 came out 10 days ago, Android phones that have it often lose their push token.
CREATE TEMP TABLE notices AS
SELECT
  *,
  age < 10 AND platform = 'android' AND app_version = '3.14.0' AND chance(id, 'token') < 0.3 AS lost_token,
  lost_token OR chance(id, 'fails') < 0.02 AS failed,
  (120 - 600 * ln(chance(id, 'latency')))::BIGINT AS latency,
  chance(id, 'opens')
    < CASE alert WHEN 'marketing' THEN 0.14 WHEN 'weekly_report' THEN 0.25 ELSE 0.6 END AS opened
FROM (
  SELECT id, n, age - 0.0001 AS age, 'malware_alert' AS alert, NULL::VARCHAR AS campaign_id FROM findings
  UNION ALL SELECT 100000 + id, n, age - 0.0001, 'smishing_alert', NULL FROM texts WHERE verdict = 'malicious'
  UNION ALL SELECT 200000 + id, head, age - 0.0001, 'family_alert', NULL
    FROM findings JOIN people USING (n) WHERE n != head AND severity >= 4
  UNION ALL SELECT 300000 + key, n, touched, 'marketing', campaign_id FROM touches WHERE channel = 'push'
  UNION ALL SELECT 400000 + n * 61 + week, n, 7 * week + 1 + n % 7 - 0.04 AS sent, 'weekly_report', NULL
    FROM people, range(61) AS weeks(week) WHERE n = head AND n % 8 = 0 AND sent < joined AND sent > gone
)
JOIN (SELECT user_id, platform, app_version FROM family.users) ON user_id = label('u', n);

INSERT INTO family.push_events
SELECT
  'n_' || id, user_id, happened, state, alert, campaign_id, CASE WHEN state = 'delivered' THEN latency END,
  CASE WHEN state = 'failed' THEN
    IF(lost_token, 'UNREGISTERED', pick(['UNREGISTERED', 'UNAVAILABLE', 'QUOTA_EXCEEDED'], id, 'error'))
  END,
  '{"screen": "'
    || CASE alert WHEN 'marketing' THEN 'paywall' WHEN 'weekly_report' THEN 'home' ELSE 'alerts' END
    || '", "priority": "' || IF(alert LIKE '%alert', 'high', 'normal') || '"}'
FROM (
  SELECT
    *,
    CASE step
      WHEN 0 THEN 'sent'
      WHEN 1 THEN IF(failed, 'failed', 'delivered')
      ELSE CASE WHEN failed THEN NULL WHEN opened THEN 'opened'
        WHEN chance(id, 'swipes') < 0.5 THEN 'dismissed' END
    END AS state,
    micros(age)
      + 1000 * (sign(step) * latency + IF(step = 2, 1 + 3600000 * chance(id, 'reacts'), 0)::BIGINT) AS due,
    make_timestamptz(due) AS happened
  FROM notices, range(3) AS steps(step)
)
WHERE state IS NOT NULL AND due < micros(0);
