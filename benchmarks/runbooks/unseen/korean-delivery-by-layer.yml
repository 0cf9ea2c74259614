services: [order-api, payment-api, dispatch, rider-location, store-search, push-consumer, order-event-consumer, settlement-batch, coupon-api, redis]
files:
  00-온콜-안내.md: |
    # 온콜 안내
    배달플랫폼팀 장애 대응 문서입니다. 계층별로 나누어 두었으며, 점심(11~13시)과 저녁(17~21시) 피크에는 원인 분석보다 복구가 먼저입니다.
    ## 장애 등급과 전파
    주문, 결제, 배차 중 하나라도 안 되면 1등급입니다. 5분 안에 #장애-상황실 채널에 공유하고 고객센터 당직에게 알립니다.
    ## 인수인계
    매주 월요일 오전 10시에 교대합니다. 걸어 둔 silence와 임시로 늘린 replica 수를 https://wiki.example.com/oncall 에 남겨 주세요.
  01-애플리케이션/주문-결제.md: |
    # 주문·결제
    ## 주문 API 5xx 증가
    `OrderApiErrorRateHigh` 알림이 오면 Pinpoint에서 실패하는 downstream부터 확인합니다.
    쿠폰 쪽 문제라면 `order.coupon.bypass` flag를 켜서 주문은 계속 받습니다. 배포 직후라면 바로 rollback 합니다.
    ## PG사 응답 지연
    payment-api의 승인 timeout이 늘면 https://admin.example.com/pg 에서 해당 PG 비중을 0으로 내리고 예비 PG로 돌립니다.
    복구 후에는 망취소 누락 건을 반드시 대사합니다.
    ## 정산 배치 재실행
    settlement-batch는 매일 04시에 돕니다. 실패했다면 10시 지급 전까지 다시 돌려야 합니다.
    `kubectl create job --from=cronjob/settlement-batch settlement-retry` (같은 날짜로 재실행해도 중복 지급되지 않습니다.)
  01-애플리케이션/배차.md: |
    # 배차·라이더
    ## 미배차 주문 적체
    dispatch의 배차 대기 건수(backlog)가 500건을 넘으면 알림이 옵니다. 특정 지역만 그렇다면 라이더 부족이므로 운영팀에 할증을 요청합니다.
    전국적이라면 경로 계산 API를 확인하고 직선거리 모드로 전환합니다.
    ## 우천·폭설 사전 증설
    예보가 있으면 피크 한 시간 전에 dispatch와 rider-location의 HPA minReplicas를 두 배로 올립니다.
  02-인프라/쿠버네티스.md: |
    # Kubernetes
    ## Pod가 계속 재시작될 때
    상태가 CrashLoopBackOff이면 `kubectl logs <pod> --previous`로 직전 로그를 봅니다.
    대부분 Spring profile 오타나 Bean 생성 실패입니다. 새 버전에서만 발생하면 rollback 합니다.
    ## 메모리 초과로 종료 (OOMKilled)
    limit 대비 heap이 너무 크지 않은지 확인합니다. 팀 표준은 `MaxRAMPercentage=70`입니다.
    피크 중에는 limit을 먼저 올리고 heap dump 분석은 나중에 합니다.
    ## 이미지를 받아오지 못할 때
    `kubectl describe pod`의 Events에 `manifest unknown`이 보이면 Harbor에 tag가 없는 것이니 CI를 다시 돌립니다.
    `unauthorized`라면 robot 계정 만료이므로 imagePullSecret을 갱신합니다.
    ## Pending 상태에서 안 넘어갈 때
    `Insufficient cpu`로 스케줄링이 안 되는 경우가 대부분입니다. Karpenter 로그와 NodePool limit을 확인하고, spot이 부족하면 on-demand를 허용합니다.
    ## 노드 NotReady
    5분 넘게 돌아오지 않으면 cordon, drain 후 인스턴스를 종료합니다. 여러 대가 동시에 빠지면 인프라팀을 호출합니다.
    ## 노드 디스크 부족
    DiskPressure가 걸리면 Pod가 Evicted 됩니다. DEBUG 로그를 켜 둔 서비스가 있는지 보고 `crictl rmi --prune`으로 공간을 확보합니다.
  03-데이터/카프카.md: |
    # Kafka
    ## Consumer lag 증가
    https://akhq.example.com 에서 partition별 lag을 보고 partition 수(24)까지 consumer를 늘립니다.
    order-event-consumer가 밀리면 가게에 주문 접수 알림이 늦게 가므로 1등급입니다.
    ## 리밸런싱이 끝나지 않을 때
    처리 시간이 `max.poll.interval.ms`를 넘겨 consumer가 group에서 계속 빠지는 경우입니다. `max.poll.records`를 100으로 낮춰 재배포합니다.
    ## 브로커 장애
    under-replicated partition만 있다면 서비스 영향은 없습니다. MSK 패치 중인지 확인하고 20분 넘게 지속되면 데이터플랫폼팀을 호출합니다.
    offline partition이 생기면 즉시 호출합니다.
  03-데이터/검색.md: |
    # Elasticsearch (가게 검색)
    ## 클러스터 상태 red
    `GET _cluster/allocation/explain`으로 primary shard가 할당되지 않는 이유를 봅니다. 복구가 어려우면 stores alias를 전날 index로 돌립니다.
    ## 전체 재색인
    mapping을 바꿀 때는 새 index에 색인한 뒤 alias를 교체합니다. 약 40분 걸리며 14~16시에만 진행합니다.
  03-데이터/DB-캐시.md: |
    # Aurora MySQL·Redis
    ## 복제 지연
    reader의 replica lag이 커지면 방금 한 주문이 내역에 안 보입니다. 대량 UPDATE 작업을 멈추고 `order.read-from-writer` flag를 켭니다.
    ## Redis 메모리 사용률 90% 이상
    `redis-cli --bigkeys`로 TTL 없이 쌓인 라이더 위치 key를 찾아 `UNLINK` 합니다. 장바구니도 같은 클러스터에 있으므로 `FLUSHALL`은 금지입니다.
    ## 스키마 변경
    DBA 검수 후 새벽 3~5시에 gh-ost로 진행합니다. 시작 전에 snapshot을 남깁니다.
  04-배포.md: |
    # 배포
    ## 정기 배포
    Argo CD에서 canary 10%, 50%, 100% 순서로 진행합니다. 피크 시간과 국가대표 경기일에는 배포하지 않습니다.
    ## Rollback 방법
    `kubectl argo rollouts undo <service>` 실행 후 Git에서도 revert 합니다. 하지 않으면 다음 sync 때 다시 배포됩니다.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "order-api: CrashLoopBackOff (Error, exit code 1) in new pods. The rollout is stuck, and old pods still serve", service: order-api, wanted: ["02-인프라/쿠버네티스.md # Pod가 계속 재시작될 때", "04-배포.md # Rollback 방법"]}
  - {system: kubernetes, problem: out_of_memory, summary: "dispatch: 3 of 6 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: dispatch, wanted: ["02-인프라/쿠버네티스.md # 메모리 초과로 종료 (OOMKilled)"]}
  - {system: kubernetes, problem: bad_image, summary: "coupon-api: 0 of 2 ready, ImagePullBackOff", service: coupon-api, wanted: ["02-인프라/쿠버네티스.md # 이미지를 받아오지 못할 때"]}
  - {system: kubernetes, problem: unschedulable, summary: "rider-location: 9 of 16 ready, Unschedulable", service: rider-location, wanted: ["02-인프라/쿠버네티스.md # Pending 상태에서 안 넘어갈 때"]}
  - {system: kubernetes, problem: run_failed, summary: "settlement-batch (CronJob): its last run failed 12 min ago (Error)", service: settlement-batch, wanted: ["01-애플리케이션/주문-결제.md # 정산 배치 재실행"]}
  - {system: kubernetes, problem: node_pressure, summary: "node ip-10-20-4-61: Ready, DiskPressure", service: ip-10-20-4-61, wanted: ["02-인프라/쿠버네티스.md # 노드 디스크 부족"]}
  - {system: kafka, problem: consumer_lag, summary: "order-event-consumer: lag 31,870", service: order-event-consumer, wanted: ["03-데이터/카프카.md # Consumer lag 증가"]}
  - {system: kafka, problem: stalled_consumer, shows_as: rebalancing, summary: "push-consumer: lag 120,500, rebalancing", service: push-consumer, wanted: ["03-데이터/카프카.md # 리밸런싱이 끝나지 않을 때"]}
  - {system: kubernetes, problem: config_error, summary: "payment-api: 0 of 4 ready, CreateContainerConfigError", service: payment-api, wanted: []}
  - {system: elasticsearch, problem: disk_watermark, summary: "es-data-3: disk 97% full, past the flood-stage watermark", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "OrderApiErrorRateHigh on delivery/order-api firing for 3 min", service: order-api, wanted: ["01-애플리케이션/주문-결제.md # 주문 API 5xx 증가"]}
  - {system: prometheus, problem: alert_firing, summary: "DispatchBacklogHigh on delivery/dispatch firing for 8 min", service: dispatch, wanted: ["01-애플리케이션/배차.md # 미배차 주문 적체"]}
  - {system: prometheus, problem: alert_firing, summary: "RedisMemoryUsageHigh on delivery/redis firing for 6 min", service: redis, wanted: ["03-데이터/DB-캐시.md # Redis 메모리 사용률 90% 이상"]}
  - {system: prometheus, problem: alert_firing, summary: "AuroraReplicaLagHigh firing for 5 min", wanted: ["03-데이터/DB-캐시.md # 복제 지연"]}
  - {system: prometheus, problem: alert_firing, summary: "CertificateExpiringSoon firing for 40 min", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "CoreDNSErrorsHigh on kube-system/coredns firing for 4 min", service: coredns, wanted: []}
