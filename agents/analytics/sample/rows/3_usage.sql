-- A subscriber keeps the app for at least as long as the subscription or its trial.
CREATE TEMP TABLE people AS
SELECT accounts.*, greatest(least(drifts_away, held_until), 0) AS gone
FROM accounts
LEFT JOIN (
  SELECT n, min(CASE WHEN paid THEN coalesce(canceled, 0) ELSE first_bill END) AS held_until
  FROM deals GROUP BY n
) USING (n);

CREATE TEMP TABLE visits AS
SELECT n, n * 100 + nth AS key, joined - 0.001 - IF(nth = 0, 0, 12 * (nth - chance(key, 'visit'))) AS age
FROM people, range(37) AS slots(nth)
WHERE age > gone;

CREATE TEMP TABLE happenings AS
SELECT n, installed AS age, 'first_open' AS name, 'welcome' AS screen, NULL::VARCHAR AS plan FROM installs
UNION ALL SELECT n, joined + 0.01, 'first_open', 'welcome', NULL FROM people WHERE n != head
UNION ALL SELECT n, joined, 'sign_up', 'welcome', NULL FROM people
UNION ALL SELECT n, age, 'session_start', pick(['home', 'home', 'alerts', 'family'], key, 'screen'), NULL
  FROM visits
UNION ALL SELECT n, age - 0.001, 'scan_complete', 'scan', NULL FROM visits WHERE chance(key, 'scans') < 0.2
UNION ALL SELECT inviter, sent, 'invite_sent', 'family', NULL FROM invites
UNION ALL SELECT n, joined - 0.005, 'paywall_view', 'paywall', NULL
  FROM people WHERE chance(n, 'looks') < 0.4 AND n = head
UNION ALL SELECT n, started + 0.001, 'paywall_view', 'paywall', plan FROM deals
UNION ALL SELECT n, started, 'trial_start', 'paywall', plan FROM deals WHERE has_trial
UNION ALL SELECT n, first_bill, 'purchase', 'paywall', plan FROM deals WHERE paid;

CREATE TEMP TABLE devices AS
SELECT
  n, user_id,
  coalesce(platform = 'ios', chance(n, 'platform') >= 0.76) AS ios,
  coalesce(country, 'KR') AS nation,
  {
    operating_system: IF(ios, 'iOS', 'Android'),
    os_version: pick(IF(ios, ['17', '18', '18'], ['12', '13', '14', '14', '15']), n, 'os'),
    brand: IF(ios, 'Pomelo', pick(['Hanbit', 'Hanbit', 'Hanbit', 'Norvik', 'Tessel'], n, 'brand')),
    language: CASE nation WHEN 'KR' THEN 'ko-kr' WHEN 'JP' THEN 'ja-jp' ELSE 'en-us' END
  } AS device,
  {
    country: nation,
    city: pick(CASE nation
      WHEN 'KR' THEN ['Seoul', 'Seoul', 'Seoul', 'Busan', 'Incheon', 'Daegu']
      WHEN 'JP' THEN ['Tokyo', 'Tokyo', 'Osaka']
      ELSE ['Los Angeles', 'New York']
    END, coalesce(head, n), 'city')
  } AS geo
FROM installs FULL JOIN people USING (n);

CREATE TEMP MACRO param(name, words, number) AS
  {key: name, value: {string_value: words::VARCHAR, int_value: number::BIGINT, double_value: NULL::DOUBLE}};

INSERT INTO family.app_events
SELECT
  day_of(age), micros(age), name, CASE WHEN name != 'first_open' THEN user_id END, label('install', n),
  [
    param('screen', screen, NULL),
    param('session_id', NULL, n * 1000 + floor(age)),
    param('engagement_time_msec', NULL, 2000 - 40000 * ln(chance(age * 86400, 'engaged'))),
    param('plan', plan, NULL)
  ][:IF(plan IS NULL, 3, 4)],
  device, geo
FROM happenings JOIN devices USING (n)
WHERE age > 0;

-- Version 3.14.0 came out 10 days ago, and 3.13.0 60 days ago.
INSERT INTO family.users
SELECT
  user_id, CASE WHEN head IN (SELECT inviter FROM invites) THEN label('f', head) END, role,
  moment(joined), day_of(joined), country, platform,
  CASE WHEN seen < 10 THEN '3.14.0' WHEN seen < 60 THEN '3.13.0'
    WHEN seen < 200 THEN '3.12.1' ELSE '3.11.4' END,
  CASE WHEN chance(n, 'tells age') < 0.55 THEN year(getvariable('today')) - floor(
    CASE role WHEN 'child' THEN 8 WHEN 'senior' THEN 66 ELSE 35 END + 10 * chance(n, 'age')
  ) END,
  IF(n = head, pick(['organic', 'organic', 'organic', 'paid_search', 'paid_social', 'carrier'], n, 'source'),
    'family_invite'),
  opted_in, moment(seen)
FROM people JOIN (SELECT n, min(age) AS seen FROM happenings WHERE age > 0 GROUP BY n) USING (n)
ORDER BY n;
