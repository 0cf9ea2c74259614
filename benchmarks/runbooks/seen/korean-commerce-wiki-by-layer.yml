services: [order-api, cart-api, payment-api, coupon-api, product-search, member-api, stock-consumer, alimtalk-consumer, settlement-batch, redis, mysql]
files:
  00_온콜_안내.md: |
    # 커머스플랫폼팀 온콜 안내
    사내 위키에서 옮겨 온 문서입니다. 인프라 계층별로 나누었고, 주문/결제 업무 장애는 따로 정리했습니다.

    ## 장애 등급 및 전파
    주문 또는 결제 불가는 1등급, 일부 기능 지연은 2등급입니다. 1등급은 10분 안에 #장애-상황실 에 공유하고 CS팀에도 알립니다.

    ## 인수인계
    매주 월요일 11시에 교대합니다. 걸어 둔 silence와 수동으로 늘린 replica 수를 꼭 전달해 주세요.
  10_인프라/쿠버네티스.md: |
    # 쿠버네티스 장애 대응
    운영 클러스터는 EKS `commerce-prod`, namespace는 `shop`입니다.

    ## Pod가 계속 재시작될 때
    상태가 CrashLoopBackOff이면 `kubectl -n shop logs POD --previous`로 직전 로그를 봅니다.
    배포 직후라면 원인 분석보다 롤백이 먼저입니다. exit code가 137이면 아래 메모리 항목을 보세요.

    ## 메모리 부족 (OOMKilled)
    JVM heap이 limit의 75%를 넘지 않는지 `MaxRAMPercentage`를 확인합니다.
    급하면 limit을 1.5배로 올리고, heap dump를 받아 담당 파트에 전달합니다.

    ## 이미지를 받아오지 못할 때
    ECR에 해당 tag가 있는지 확인합니다. Jenkins 빌드가 끝나기 전에 sync한 경우가 대부분입니다.
    `aws ecr describe-images --repository-name 서비스명 --image-ids imageTag=TAG`

    ## Pod가 Pending에서 안 넘어갈 때
    `kubectl describe pod`의 Events에 `Insufficient cpu`가 보이면 노드가 모자란 것입니다. Karpenter NodePool 한도를 확인하고 인프라팀에 증설을 요청합니다.

    ## 노드 NotReady
    5분 안에 돌아오지 않으면 cordon, drain 후 인스턴스를 종료합니다. 여러 대가 동시에 빠지면 AZ 장애일 수 있으니 인프라팀을 호출합니다.
  10_인프라/카프카.md: |
    # Kafka
    broker 3대, replication factor 3. 현황은 https://kafka-ui.example.com 에서 봅니다.

    ## 컨슈머 lag 증가
    특정 partition만 밀리는지 먼저 봅니다. 전체가 밀리면 partition 수(12)까지 Pod를 늘립니다.
    stock-consumer는 늘리기 전에 [재고 문서](../30_업무/재고_쿠폰.md)를 먼저 확인하세요.

    ## 리밸런싱 반복 / 컨슈머 없음
    로그에 `CommitFailedException`이 있으면 처리 시간이 `max.poll.interval.ms`를 넘긴 것입니다. `max.poll.records`를 줄이세요.
    member가 0이면 Pod가 떠 있는지부터 확인합니다.

    ## 토픽 생성 절차
    이름은 `도메인.이벤트.v1` 형식이고 retention 기본값은 7일입니다. 인프라팀에 Jira로 요청합니다.
  20_데이터/MySQL.md: |
    # MySQL

    ## 커넥션 풀 고갈
    HikariCP pending이 쌓이고 `Connection is not available` 로그가 나옵니다.
    `SHOW FULL PROCESSLIST`로 오래 걸리는 쿼리를 찾아 DBA와 함께 정리합니다. Pod를 늘리면 더 나빠집니다.

    ## 복제 지연
    주문 직후 주문 내역이 안 보인다는 문의가 들어옵니다. `SHOW REPLICA STATUS`에서 `Seconds_Behind_Source`를 확인하세요.
    상품 일괄 수정 작업이 돌고 있으면 중단하고, 30초 이상이면 조회를 primary로 돌립니다.

    ## 백업 및 복구
    매일 04시에 snapshot을 뜨고 35일 보관합니다. 복구는 DBA 승인 후 새 인스턴스에만 합니다.
  20_데이터/Redis.md: |
    # Redis
    장바구니, 세션, 쿠폰 수량에 사용합니다.

    ## 메모리 사용률 90% 초과
    `redis-cli --bigkeys`로 큰 key를 찾습니다. TTL 없는 비회원 장바구니가 흔한 원인입니다. 운영에서 `KEYS`, `FLUSHALL`은 금지입니다.

    ## 캐시 워밍
    기획전 오픈 30분 전에 어드민에서 상품 캐시를 미리 적재합니다.
  30_업무/주문_결제.md: |
    # 주문/결제

    ## 결제 실패율 급증
    https://grafana.example.com/d/payment 에서 PG사별 승인율을 봅니다. 한 곳만 떨어지면 어드민에서 예비 PG로 비중을 넘깁니다.
    카드사 점검 시간(00:00~00:30)에는 일시적으로 오를 수 있습니다.

    ## 결제는 됐는데 주문이 없을 때
    망취소가 10분 안에 자동 처리됩니다. 남은 건은 거래 번호를 모아 정산 파트에 넘깁니다.

    ## 정산 배치 재실행
    settlement-batch는 매일 02시에 돕니다. 실패하면 09시 지급 전까지 다시 돌려야 하며, 중복 실행해도 안전합니다.
    `kubectl -n shop create job --from=cronjob/settlement-batch settlement-retry`
  30_업무/재고_쿠폰.md: |
    # 재고/쿠폰

    ## 재고 차감이 늦어질 때
    stock-consumer가 1만 건 넘게 밀리면 품절 상품이 계속 팔립니다. 타임딜 상품부터 판매 중지하세요.
    인기 상품 하나가 한 partition에 몰린 경우에는 Pod를 늘려도 소용없습니다. offset은 절대 건너뛰지 않습니다.

    ## 선착순 쿠폰 오픈 시 응답 지연
    coupon-api p99가 2초를 넘으면 대기열을 켜고 초당 입장 인원을 500명으로 낮춥니다. 마케팅팀에 바로 공유합니다.
  40_배포.md: |
    # 배포

    ## 정기 배포
    화, 목 14시에 Argo CD로 배포합니다. 금요일 오후와 대형 행사 기간에는 배포하지 않습니다.

    ## 롤백 방법
    `argocd app rollback 서비스명` 실행 후 manifest 저장소도 revert합니다. DB migration이 포함됐다면 DBA와 먼저 상의합니다.
cases:
  - {system: kubernetes, problem: crash_loop, summary: "order-api: 0 of 4 ready, CrashLoopBackOff (Error, exit code 1)", service: order-api, wanted: ["10_인프라/쿠버네티스.md # Pod가 계속 재시작될 때"]}
  - {system: kubernetes, problem: out_of_memory, summary: "cart-api: 1 of 3 ready, CrashLoopBackOff (OOMKilled, exit code 137)", service: cart-api, wanted: ["10_인프라/쿠버네티스.md # 메모리 부족 (OOMKilled)"]}
  - {system: kubernetes, problem: bad_image, summary: "member-api: 0 of 2 ready, ErrImagePull", service: member-api, wanted: ["10_인프라/쿠버네티스.md # 이미지를 받아오지 못할 때"]}
  - {system: kubernetes, problem: unschedulable, summary: "coupon-api: 5 of 12 ready, Unschedulable", service: coupon-api, wanted: ["10_인프라/쿠버네티스.md # Pod가 Pending에서 안 넘어갈 때"]}
  - {system: kubernetes, problem: node_down, summary: "node ip-10-20-3-41: NotReady", service: ip-10-20-3-41, wanted: ["10_인프라/쿠버네티스.md # 노드 NotReady"]}
  - {system: kafka, problem: consumer_lag, summary: "stock-consumer: lag 27,340", service: stock-consumer, wanted: ["30_업무/재고_쿠폰.md # 재고 차감이 늦어질 때", "10_인프라/카프카.md # 컨슈머 lag 증가"]}
  - {system: kafka, problem: stalled_consumer, shows_as: no_members, summary: "alimtalk-consumer: lag 74,000, no members", service: alimtalk-consumer, wanted: ["10_인프라/카프카.md # 리밸런싱 반복 / 컨슈머 없음"]}
  - {system: kubernetes, problem: run_failed, summary: "settlement-batch (CronJob): its last run failed 22 min ago (Error)", service: settlement-batch, wanted: ["30_업무/주문_결제.md # 정산 배치 재실행"]}
  - {system: kafka, problem: offline_partitions, summary: "4 partitions offline in order.created.v1", wanted: []}
  - {system: elasticsearch, problem: yellow_cluster, summary: "cluster is yellow: 3 replica shards unavailable in products", wanted: []}
  - {system: prometheus, problem: alert_firing, summary: "PaymentFailureRateHigh on shop/payment-api firing for 5 min", service: payment-api, wanted: ["30_업무/주문_결제.md # 결제 실패율 급증"]}
  - {system: prometheus, problem: alert_firing, summary: "HikariPendingConnectionsHigh on shop/order-api firing for 3 min", service: order-api, wanted: ["20_데이터/MySQL.md # 커넥션 풀 고갈"]}
  - {system: prometheus, problem: alert_firing, summary: "MysqlReplicationLag firing for 8 min", wanted: ["20_데이터/MySQL.md # 복제 지연"]}
  - {system: prometheus, problem: alert_firing, summary: "RedisMemoryUsageHigh on shop/redis firing for 13 min", service: redis, wanted: ["20_데이터/Redis.md # 메모리 사용률 90% 초과"]}
  - {system: prometheus, problem: alert_firing, summary: "HighP99Latency on shop/coupon-api firing for 2 min", service: coupon-api, wanted: ["30_업무/재고_쿠폰.md # 선착순 쿠폰 오픈 시 응답 지연"]}
  - {system: prometheus, problem: alert_firing, summary: "NodeFilesystemAlmostOutOfSpace on jenkins-01 firing for 20 min", service: node, host: jenkins-01, wanted: []}
