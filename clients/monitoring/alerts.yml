# Alert rules for Prometheus. docs/monitoring.md says how to use them.
groups:
  - name: riffle
    rules:
      # Two days suit a nightly feed. NAME#2 is what a sender of NAME is called for one run, when
      # two of them overlap.
      - alert: RiffleFeedSilent
        expr: riffle_feed_age_seconds{feed!~".*#[0-9]+"} > 2 * 24 * 3600
        labels:
          severity: warning
        annotations:
          summary: "The feed {{ $labels.feed }} has sent nothing for {{ $value | humanizeDuration }}"

      - alert: RiffleManagementLost
        expr: >-
          riffle_mode{mode="management"} == 0
          and max_over_time(riffle_mode{mode="management"}[14d]) == 1
        labels:
          severity: warning
        annotations:
          summary: "riffle no longer trusts its own ranking: see riffle status"

      # The second half is for a feed whose very first put was refused.
      - alert: RifflePutsRefused
        expr: >-
          increase(riffle_feed_refusals_total[1h]) > 0
          or (riffle_feed_refusals_total > 0 unless riffle_feed_refusals_total offset 1h)
        labels:
          severity: warning
        annotations:
          summary: "Puts of the feed {{ $labels.feed }} are refused: riffle status says why"

      - alert: RiffleDown
        expr: up{job="riffle"} == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "riffle does not answer"
