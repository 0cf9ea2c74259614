-- title: Top malicious apps, past month
-- titles:
--   ko: 악성 앱 순위, 최근 한 달
-- expert: alyac
-- chart: {kind: bar, x: app_name, y: [detections]}
-- phrases:
--   - top 5 malicious apps in the past month
--   - top {count} malicious apps in the past month
--   - top {count} malicious apps last month
--   - top {count} malicious apps
--   - top malicious apps
--   - 최근 악성 앱 Top 5는?
--   - 최근 악성 앱 Top {count}는?
--   - 최근 악성 앱 Top {count}은?
--   - 최근 악성 앱 Top {count}
-- parameters:
--   count: {type: INT64, default: 5, min: 1, max: 100}

SELECT
  app_name,
  threat_name,
  COUNT(*) AS detections,
  COUNT(DISTINCT user_id) AS people
FROM family.malware_detections
WHERE package_name IS NOT NULL
  AND DATE(detection_timestamp) >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 MONTH)
GROUP BY app_name, threat_name
ORDER BY detections DESC, app_name
LIMIT @count
