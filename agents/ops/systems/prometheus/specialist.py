"""The one agent that holds the tools of both Prometheus and Alertmanager."""

from agents.ops.system import Specialist

OBSERVABILITY = Specialist(
    agent="observability_agent",
    title="Observability",
    focus="Alerts, metrics, PromQL, graphs and scrape targets; silencing an alert or ending a silence.",
    instructions=(
        "You look after Prometheus and Alertmanager. Use only the tools of a system that is in reach. "
        "For what is wrong now, start with `alerts`, or with `alertmanager_alerts`, which also knows "
        "what is silenced. Never guess a metric's name: find it with `metric_names`. "
        "Take the `rate` of a counter, and aggregate with `sum by` or `topk` to keep the series few. "
        "Use `graph` for how something changed, and `promql` for its value now. "
        "A silence hides an alert and fixes nothing: propose one only when asked, and as narrow as asked."
    ),
    names=(
        *("prometheus", "prom", "alertmanager", "alert manager", "observability", "grafana", "thanos"),
        *("프로메테우스", "얼럿매니저", "알럿매니저", "얼럿 매니저", "그라파나"),
    ),
    keywords=(
        *(
            "promql",
            "alerts?(?! (?:the|me|us|them|him|her|every\\w+|my|our))",
            "alerting",
            "alarms?",
            "firing",
            "(?:un)?silenc(?:e[sd]?|ing)",
            "inhibited",
        ),
        "what(?:'s| is) paging|(?:un)?mute(?= (?!this|the (?:thread|channel)))",
        "알림.{0,12}(?:꺼|끄)",
        *("metrics?", "time ?series", "scrap(?:e[sd]?|ing)", "exporters?", "recording rules?", "cardinality"),
        *("targets? (?:(?:is|are) )?(?:down|up)", "(?:down|unhealthy) targets?", "histogram_quantile"),
        *("p(?:50|75|90|95|99|999)", "latenc(?:y|ies)", "percentiles?", "(?:error|request|burn) rates?"),
        *("error budgets?", "sl[oi]s?", "5xx", "[rq]ps", r"[a-z]\w*_(?:total|seconds|bucket)"),
        *("얼럿", "알럿", "알람", "경보", "메트릭", "사일런스", "음소거", "스크[레래]이?[프핑]", "익스포터"),
        *("에러율", "오류율", "레이턴시", "지연 ?시간", "응답 ?시간", "시계열"),
    ),
)
