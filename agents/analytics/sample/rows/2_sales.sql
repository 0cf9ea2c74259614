-- "Protect Your Parents" wins, and "Social Video Blitz" costs the most for the least.
CREATE TEMP TABLE offers AS
SELECT label('c', id) AS campaign_id, *
FROM (VALUES
  (1, 'Launch Offer', 'email', 'free_guardians', 360, 21, 900, 0.04),
  (2, 'Safe First Phone', 'paid_search', 'new_guardians', 290, 28, 2400, 0.06),
  (3, 'Come Back', 'email', 'lapsed', 220, 14, 500, 0.05),
  (4, 'Scam Check Week', 'push', 'free_guardians', 160, 7, 700, 0.05),
  (5, 'Social Video Blitz', 'paid_social', 'free_guardians', 110, 21, 6000, 0.015),
  (6, 'Second Chance', 'email', 'lapsed', 75, 14, 600, 0.06),
  (7, 'Protect Your Parents', 'push', 'free_guardians', 45, 21, 1200, 0.19),
  (8, 'Welcome Tour', 'in_app', 'new_guardians', 18, 40, 1500, 0.07)
) AS offers(id, name, channel, segment, began, days, budget, pull);

CREATE TEMP TABLE unprompted AS
SELECT n, joined - 0.01 - 2 * chance(n, 'starts') AS started, chance(n, 'pays') < 0.7 AS pays
FROM accounts
WHERE n = head AND chance(n, 'subscribes') < 0.33 AND started > 0;

CREATE TEMP TABLE touches AS
SELECT
  n * 10 + id AS key, n, campaign_id, offers.channel,
  began - days * chance(key, 'touched') AS touched,
  pick(['control', 'a', 'b'], key, 'variant') AS variant,
  touched - 0.01 - 5 * chance(key, 'decides') AS decided,
  decided > 0 AND chance(key, 'converts')
    < pull * CASE variant WHEN 'control' THEN 0.6 WHEN 'b' THEN 1.4 ELSE 1 END AS converts
FROM offers CROSS JOIN accounts LEFT JOIN unprompted USING (n)
WHERE n = head AND touched BETWEEN 0.1 AND joined AND chance(key, 'reached') < 0.8
  AND (opted_in OR offers.channel NOT IN ('push', 'email'))
  AND (drifts_away < touched OR offers.channel NOT IN ('push', 'in_app'))
  AND CASE segment
    WHEN 'lapsed' THEN NOT pays AND started - 8 > touched
    WHEN 'new_guardians' THEN started IS NULL AND joined - touched < 45
    ELSE started IS NULL
  END
QUALIFY touched >= coalesce(max(touched) FILTER (converts) OVER (PARTITION BY n), 0);

-- Version 3.13.0 came out 60 days ago. It drains the battery on Android phones with the family plan.
CREATE TEMP TABLE deals AS
SELECT
  *,
  pick(['basic', 'basic', 'premium', 'family', 'family'], key, 'plan') AS plan,
  chance(key, 'annual') < 0.25 AS annual,
  NOT pays OR chance(key, 'trial') < 0.88 AS has_trial,
  CASE WHEN has_trial THEN ceil(started) - 7.01 ELSE started END AS first_bill,
  pays AND first_bill > 0 AS paid,
  first_bill + ln(chance(key, 'tenure')) * CASE WHEN annual THEN 1500 ELSE 750 END AS tires,
  CASE WHEN plan = 'family' AND platform = 'android'
    THEN least(first_bill, 60) + ln(chance(key, 'battery')) * 170 END AS drained,
  CASE WHEN paid AND greatest(tires, drained) > 0 THEN greatest(tires, drained) END AS canceled
FROM (
  SELECT n * 2 AS key, n, started, pays, NULL AS campaign_id FROM unprompted
  UNION ALL
  SELECT n * 2 + 1, n, decided, chance(n, 'pays for offer') < 0.8, campaign_id FROM touches WHERE converts
)
JOIN (SELECT n, platform FROM accounts) USING (n);

INSERT INTO family.campaigns
SELECT
  campaign_id, name, channel, segment, day_of(began),
  CASE WHEN began >= days THEN day_of(began - days + 1) END,
  day_of(began) + TIME '09:00', budget,
  round(budget * least(began / days, 1) * (0.85 + 0.2 * chance(id, 'spend')), 2)
FROM offers;

INSERT INTO family.campaign_touches
SELECT
  campaign_id, label('u', n), day_of(touched), variant, 1 + floor(4 * chance(key, 'impressions')),
  (converts OR chance(key, 'clicks') < 0.09)::INT, CASE WHEN converts THEN moment(decided) END
FROM touches
ORDER BY key;

INSERT INTO family.subscriptions
SELECT
  label('s', key), label('u', n), plan, CASE WHEN annual THEN 'annual' ELSE 'monthly' END,
  CASE
    WHEN first_bill <= 0 THEN 'trial'
    WHEN NOT paid THEN 'expired'
    WHEN canceled IS NOT NULL THEN 'canceled'
    WHEN first_bill > 31 AND NOT annual AND chance(key, 'late') < 0.04 THEN 'past_due'
    ELSE 'active'
  END,
  CASE
    WHEN chance(key, 'carrier') < 0.12 THEN 'carrier' WHEN platform = 'ios' THEN 'app_store' ELSE 'google_play'
  END,
  moment(started), CASE WHEN has_trial THEN day_of(started) + 6 END, moment(canceled),
  CASE
    WHEN canceled = drained THEN 'battery'
    WHEN canceled IS NOT NULL THEN pick([
      'too_expensive', 'too_expensive', 'too_expensive', 'not_used', 'not_used', 'not_used', 'switched',
      'switched', 'battery', 'other'
    ], key, 'reason')
  END,
  round(CASE plan WHEN 'basic' THEN 2.99 WHEN 'premium' THEN 5.99 ELSE 9.99 END * IF(annual, 10 / 12, 1), 2),
  campaign_id
FROM deals
ORDER BY key;
