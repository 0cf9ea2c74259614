-- title: Unresolved malware by role, past month
-- titles:
--   ko: 역할별 미조치 악성코드, 최근 한 달
-- expert: alyac
-- chart: {kind: bar, y: [unresolved_pct]}
-- phrases:
--   - unresolved malware by role
--   - who leaves malware unresolved
--   - 역할별 미조치 악성코드

SELECT
  u.role,
  COUNT(*) AS detections,
  COUNTIF(d.resolved_at IS NULL) AS unresolved,
  ROUND(100 * COUNTIF(d.resolved_at IS NULL) / COUNT(*), 1) AS unresolved_pct
FROM family.malware_detections AS d
JOIN family.users AS u USING (user_id)
WHERE DATE(d.detection_timestamp) >= DATE_SUB(CURRENT_DATE(), INTERVAL 1 MONTH)
GROUP BY u.role
ORDER BY unresolved_pct DESC, u.role
