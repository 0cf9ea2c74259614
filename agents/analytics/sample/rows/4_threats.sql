-- Each candidate event is aimed at a random account, and happens if the app was installed at the time.
CREATE TEMP TABLE targets AS SELECT row_number() OVER (ORDER BY n) - 1 AS seat, * FROM people;
SET VARIABLE seats = (SELECT count(*) FROM targets);
CREATE TEMP MACRO seat_for(key, purpose) AS floor(chance(key, purpose) * getvariable('seats'))::BIGINT;

-- A wave of fake delivery notices began 24 days ago, most of it from a few senders.
CREATE TEMP TABLE texts AS
SELECT
  id, n, age,
  IF(wave, 'delivery', pick([
    'delivery', 'bank', 'bank', 'government', 'family_impersonation', 'obituary', 'investment', 'other'
  ], id, 'category')) AS category,
  IF(wave, floor(-2.5 * ln(chance(id, 'sender'))), 100 + floor(900 * chance(id, 'sender')))::INT AS sender,
  round(IF(wave, 0.55 + 0.45 * sqrt(chance(id, 'risk')), chance(id, 'risk')), 3) AS risk,
  CASE WHEN risk >= 0.8 THEN 'malicious' WHEN risk >= 0.4 THEN 'suspicious' ELSE 'safe' END AS verdict,
  category != 'family_impersonation' OR chance(id, 'link') < 0.4 AS has_link,
  has_link AND verdict = 'malicious' AND chance(id, 'blocked') < 0.93 AS blocked,
  has_link AND NOT blocked
    AND chance(id, 'clicked') < IF(wave, 0.3, 0.06) * IF(role = 'senior', 2, 1) AS clicked
FROM (SELECT range AS id, id > 40000 AS wave, IF(wave, 24, 425) * chance(id, 'arrives') AS age
  FROM range(1, 43501))
JOIN targets ON seat = seat_for(id, 'recipient')
WHERE age < joined AND age > gone;

INSERT INTO family.smishing_messages
SELECT
  label('m', id), label('u', n), moment(age), pick(['sms', 'sms', 'sms', 'mms', 'messenger'], id, 'medium'),
  left(md5('sender ' || sender), 12),
  CASE WHEN has_link
    THEN 'https://' || replace(category, '_', '-') || '-' || sender || '.example/' || id % 7 END,
  category, risk, verdict, blocked, clicked,
  CASE category
    WHEN 'delivery' THEN ['택배', '주소 확인', 'parcel']
    WHEN 'bank' THEN ['계좌', '본인 인증', 'account']
    WHEN 'government' THEN ['과태료', '건강검진', 'fine']
    WHEN 'family_impersonation' THEN ['엄마', '폰 고장', 'urgent']
    WHEN 'obituary' THEN ['부고', '장례식장', 'funeral']
    WHEN 'investment' THEN ['수익 보장', '공모주', 'profit']
    ELSE ['당첨', '쿠폰', 'prize']
  END[:IF(verdict = 'safe', 0, 1 + id % 3)]
FROM texts
ORDER BY id;

CREATE TEMP TABLE threats AS
FROM (VALUES
  (0, 'Bank Security Update', 'bankupdate', 'Trojan.Android.FakeBank', 'trojan', 5),
  (1, 'Super Flashlight', 'flashlight', 'Adware.Android.HiddenAds', 'adware', 1),
  (2, 'Parcel Tracker', 'parcel', 'Phishing.Android.FakeParcel', 'phishing_app', 4),
  (3, 'Turbo Cleaner', 'cleaner', 'Adware.Android.PopStorm', 'adware', 2),
  (4, 'Mobile Wedding Card', 'weddingcard', 'Spyware.Android.SmsThief', 'spyware', 4),
  (5, NULL, NULL, 'Trojan.Generic.Dropper', 'trojan', 3),
  (6, 'Quick Loan Check', 'quickloan', 'Phishing.Android.FakeLoan', 'phishing_app', 3),
  (7, 'Phone Finder Plus', 'finder', 'Spyware.Android.Tracker', 'spyware', 4),
  (8, 'Free Movie Player', 'movies', 'Ransom.Android.ScreenLock', 'ransomware', 5)
) AS threats(threat, app, package, signature, kind, severity);

-- The banking trojan has been spreading for 70 days, ever faster. Seniors are the least likely to act.
CREATE TEMP TABLE findings AS
SELECT
  id, n, age, threats.*,
  age - 2 * pow(chance(id, 'acts'), 4) AS acted,
  acted > 0 AND chance(id, 'resolves')
    < CASE role WHEN 'senior' THEN 0.55 WHEN 'child' THEN 0.75 ELSE 0.88 END AS resolved
FROM (
  SELECT
    range AS id,
    IF(id > 16000, 70 * (1 - sqrt(chance(id, 'found'))), 425 * chance(id, 'found')) AS age,
    IF(id > 16000, 0, pick([0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 7, 8], id, 'threat')) AS threat
  FROM range(1, 17801)
)
JOIN threats USING (threat)
JOIN targets ON seat = seat_for(id, 'victim')
WHERE age < joined AND age > gone AND (platform = 'android' OR package IS NULL);

INSERT INTO family.malware_detections
SELECT
  label('d', id), label('u', n), moment(age), 'example.' || package || '.app', app, signature, kind, severity,
  pick(['realtime', 'realtime', 'realtime', 'scheduled', 'manual'], id, 'scan'),
  CASE
    WHEN resolved THEN pick(['removed', 'removed', 'quarantined'], id, 'action')
    WHEN age < 5 THEN 'pending'
    ELSE 'ignored'
  END,
  CASE WHEN resolved THEN moment(acted) END
FROM findings
ORDER BY id;
