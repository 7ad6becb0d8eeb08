rule_files: [../../../clients/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - { series: 'riffle_feed_age_seconds{feed="nightly"}', values: 172200+60x30 }
      - { series: 'riffle_feed_age_seconds{feed="nightly#2"}', values: 900000+60x30 }
      - { series: 'riffle_mode{mode="management",instance="lost"}', values: 1x9 0x20 }
      - { series: 'riffle_mode{mode="management",instance="young"}', values: 0x30 }
      - { series: 'riffle_feed_refusals_total{feed="nightly"}', values: 0x9 1x20 }
      - { series: 'up{job="riffle"}', values: 1x9 0x20 }
    alert_rule_test:
      - { eval_time: 5m, alertname: RiffleFeedSilent }
      - { eval_time: 5m, alertname: RiffleManagementLost }
      - { eval_time: 5m, alertname: RifflePutsRefused }
      - { eval_time: 12m, alertname: RiffleDown }
      - eval_time: 20m
        alertname: RiffleFeedSilent
        exp_alerts:
          - exp_labels: { severity: warning, feed: nightly }
            exp_annotations: { summary: The feed nightly has sent nothing for 2d 0h 10m 0s }
      - eval_time: 20m
        alertname: RiffleManagementLost
        exp_alerts:
          - exp_labels: { severity: warning, mode: management, instance: lost }
            exp_annotations: { summary: "riffle no longer trusts its own ranking: see riffle status" }
      - eval_time: 20m
        alertname: RifflePutsRefused
        exp_alerts:
          - exp_labels: { severity: warning, feed: nightly }
            exp_annotations: { summary: "Puts of the feed nightly are refused: riffle status says why" }
      - eval_time: 20m
        alertname: RiffleDown
        exp_alerts:
          - exp_labels: { severity: critical, job: riffle }
            exp_annotations: { summary: riffle does not answer }
