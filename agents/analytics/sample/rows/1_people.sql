-- DuckDB SQL, run in order of file name. A time is held as an age: days before the start of today, so a
-- later event has a smaller age, and only positive ages become rows.

-- Chance is a hash of a row's key and a purpose, so the rows do not depend on threads or on their order.
CREATE TEMP MACRO chance(key, purpose) AS (hash(xor(hash(purpose), key::UBIGINT)) % 1000000 + 0.5) / 1000000;
CREATE TEMP MACRO pick(choices, key, purpose) AS choices[1 + floor(chance(key, purpose) * len(choices))::INT];
CREATE TEMP MACRO micros(age) AS epoch_us(getvariable('today')) - ceil(age * 86400)::BIGINT * 1000000;
CREATE TEMP MACRO moment(age) AS CASE WHEN age > 0 THEN make_timestamptz(micros(age)) END;
CREATE TEMP MACRO day_of(age) AS getvariable('today') - ceil(age)::INT;
CREATE TEMP MACRO label(prefix, number) AS prefix || '_' || lpad(number::VARCHAR, 6, '0');

CREATE TEMP TABLE installs AS
SELECT range AS n, 425 * pow(chance(n, 'installed'), 1.15) AS installed, chance(n, 'signs up') < 0.8 AS signs_up
FROM range(1, 8001);

-- An invitation by QR code is made face to face, and is accepted most often.
CREATE TEMP TABLE invites AS
SELECT
  10000 + n * 2 + nth AS id,
  n AS inviter,
  installed - 0.02 - 6 * chance(id, 'sent') AS sent,
  sent - 3 * pow(chance(id, 'answered'), 3) AS answered,
  pick(['child', 'child', 'child', 'senior', 'senior', 'guardian'], id, 'role') AS role,
  pick(['link', 'link', 'sms', 'messenger', 'messenger', 'qr'], id, 'channel') AS channel,
  answered > 0.02 AND chance(id, 'accepted')
    < CASE channel WHEN 'qr' THEN 0.85 WHEN 'messenger' THEN 0.64 WHEN 'link' THEN 0.5 ELSE 0.33 END AS accepted
FROM installs, range(2) AS slots(nth)
WHERE signs_up AND chance(id, 'invites') < 0.3 AND sent > 0;

CREATE TEMP TABLE accounts AS
SELECT
  *,
  label('u', n) AS user_id,
  pick(['KR', 'KR', 'KR', 'KR', 'KR', 'KR', 'KR', 'JP', 'JP', 'US'], head, 'country') AS country,
  CASE WHEN chance(n, 'platform') < 0.76 THEN 'android' ELSE 'ios' END AS platform,
  chance(n, 'opt in') < 0.65 AS opted_in,
  -- Each cohort is more likely to stay than the one before.
  joined + ln(chance(n, 'lifetime'))
    * CASE WHEN chance(n, 'stays') < 0.72 - joined / 750 THEN 400 ELSE 9 END AS drifts_away
FROM (
  SELECT n, n AS head, 'guardian' AS role, installed - 0.01 AS joined FROM installs WHERE signs_up
  UNION ALL
  SELECT id, inviter, role, answered FROM invites WHERE accepted
)
WHERE joined > 0;

INSERT INTO family.family_invites
SELECT
  label('inv', id), label('f', inviter), label('u', inviter), CASE WHEN accepted THEN label('u', id) END,
  role, channel,
  CASE
    WHEN accepted THEN 'accepted'
    WHEN answered > 0 AND chance(id, 'declined') < 0.25 THEN 'declined'
    WHEN sent < 7 THEN 'pending'
    ELSE 'expired'
  END,
  moment(sent), CASE WHEN accepted THEN moment(answered) END
FROM invites
ORDER BY id;
