-- title: Push failures by app version, past 14 days
-- titles:
--   ko: 앱 버전별 푸시 실패율, 최근 14일
-- expert: security
-- chart: {kind: bar, x: app_version, series: platform, y: [failed_pct]}
-- phrases:
--   - push failures by app version
--   - FCM failures by app version
--   - 앱 버전별 푸시 실패율
--   - 앱 버전별 푸시 알림 실패율

SELECT
  u.platform,
  u.app_version,
  COUNTIF(p.event_type = 'sent') AS sent,
  COUNTIF(p.event_type = 'failed') AS failed,
  ROUND(100 * SAFE_DIVIDE(COUNTIF(p.event_type = 'failed'), COUNTIF(p.event_type = 'sent')), 1) AS failed_pct
FROM family.push_events AS p
JOIN family.users AS u USING (user_id)
WHERE DATE(p.event_timestamp) >= DATE_SUB(CURRENT_DATE(), INTERVAL 14 DAY)
GROUP BY u.platform, u.app_version
ORDER BY failed DESC, u.platform, u.app_version
